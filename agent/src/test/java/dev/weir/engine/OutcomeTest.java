package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.rule.Outcome;
import dev.weir.stats.Stats;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutcomeTest extends EngineFixture {
  private static final Outcome OK = Outcome.response(200, null, null);
  private static final Outcome DENIED = Outcome.response(401, null, null);

  @Test
  void onlyNamedOutcomesStayCounted() throws Exception {
    rules(
        "uri: /a, limit: 5/min, count-when: {status: [401, 5xx], redirect: '*error*', exception: IOException}");
    assertThat(passingWith(OK)).isEqualTo(10);
    assertThat(passingWith(Outcome.response(302, "/home", null))).isEqualTo(10);
    assertThat(passingWith(Outcome.REJECTED)).isEqualTo(10);
    Throwable wrapped = new IllegalStateException(new java.io.FileNotFoundException());
    for (Outcome counted :
        List.of(
            DENIED,
            Outcome.UNKNOWN,
            Outcome.response(503, null, null),
            Outcome.response(302, "/login?error", null),
            Outcome.response(400, null, wrapped))) {
      begin().complete(counted);
    }
    assertThat(passingWith(OK)).isZero();
  }

  @Test
  void aPermitComesBackOnce() throws Exception {
    rules("uri: /a, limit: 2/min, count-when: {status: 401}");
    begin().complete(DENIED);
    Decision good = begin();
    good.complete(OK);
    good.complete(OK);
    assertThat(passingWith(DENIED)).isEqualTo(1);
  }

  @Test
  void resetClearsTheKeyUnlessTheCallCountsToo() throws Exception {
    rules("uri: /a, limit: 3/min, count-when: {redirect: '*error'}, reset-when: {status: 302}");
    Outcome failure = Outcome.response(302, "/error", null);
    begin().complete(failure);
    begin().complete(failure);
    begin().complete(Outcome.response(302, "/home", null));
    assertThat(passingWith(failure)).isEqualTo(3);
  }

  @Test
  void banFollowsSettledFailuresOnly() throws Exception {
    rules("uri: /a, limit: 1/min, count-when: {status: 401}, ban: 1h");
    Decision open = begin();
    assertThat(begin().retryAfterSeconds()).isEqualTo(60);
    open.complete(DENIED);
    assertThat(begin().retryAfterSeconds()).isEqualTo(3_600);
  }

  @Test
  void placesAreHeldUntilCompletionAndSurviveAReload() throws Exception {
    rules("uri: /a, concurrency: 2, limit: 3/min");
    Decision first = begin();
    begin();
    rules("uri: /a, concurrency: 2, limit: 3/min, message: busy");
    assertThat(begin().retryAfterSeconds()).isEqualTo(1);
    first.complete(OK);
    first.complete(OK);
    Decision third = begin();
    assertThat(third.rejected()).isFalse();
    assertThat(begin().limit()).isEqualTo(2);
    third.complete(OK);
    assertThat(passingWith(OK)).isZero();
    bed.advance(60_000);
    assertThat(passingWith(OK)).isEqualTo(3);
  }

  @Test
  void rejectionAtTheHandlerFreesThePlaceTakenAtEntry() throws Exception {
    rules("uri: /a, concurrency: 1", "name: shop.Closed.*, limit: 0/s");
    assertThat(new FakeCall("/a").to("shop.Closed.show").through(engine).rejected()).isTrue();
    assertThat(passingWith(OK)).isEqualTo(10);
  }

  @Test
  void shadowConcurrencyBlocksNobody() throws Exception {
    rules("uri: /a, concurrency: 1, mode: shadow");
    assertThat(passing(new FakeCall("/a"))).isEqualTo(10);
    engine.reviewRules();
    assertThat(bed.log()).singleElement().asString().contains("would have rejected 9");
  }

  @Test
  void statsCountEachCallOnce() throws Exception {
    rules("uri: /a, limit: 9/min", "name: shop.*, limit: 3/min");
    passing(new FakeCall("/a"));
    Stats stats = engine.stats();
    assertThat(List.of(stats.totalAllowed, stats.totalRejected, stats.activeKeys))
        .containsExactly(3L, 7L, 2L);
    assertThat(stats.topKeys)
        .singleElement()
        .extracting(each -> each.key, each -> each.allowed, each -> each.rejected)
        .containsExactly("192.0.2.1", 3L, 7L);
  }

  @Test
  void aBusyKeyRisesAboveAFloodOfQuietOnes() throws Exception {
    rules("uri: /a, limit: 9/min");
    for (int i = 0; i < 40_000; i++) {
      new FakeCall("/a")
          .from(i > 20_000 && i % 10 == 0 ? "192.0.2.9" : "10.0." + i / 256 + "." + i % 256)
          .through(engine);
    }
    assertThat(engine.stats().topKeys.get(0).key).isEqualTo("192.0.2.9");
  }

  private Decision begin() {
    return new FakeCall("/a").through(engine);
  }

  private int passingWith(Outcome outcome) {
    int passed = 0;
    for (int i = 0; i < 10; i++) {
      Decision decision = begin();
      passed += decision.rejected() ? 0 : 1;
      decision.complete(outcome);
    }
    return passed;
  }
}
