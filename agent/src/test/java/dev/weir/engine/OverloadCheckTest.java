package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.overload.Overload;
import dev.weir.rejections.Blocked;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.ValueSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How a request meets the gate, during an incident in which every place is taken. */
class OverloadCheckTest extends EngineFixture {
  private final List<FakeCall> stuck = new ArrayList<>();
  private final Deque<Runnable> loop = new ArrayDeque<>();
  private final List<Decision> resumed = new ArrayList<>();

  @Test
  void aRefusalTakesNoQuotaAndEarnsNoBan() throws Exception {
    drown(
        "overload: {by: ip}\nrules: [{uri: /paid, limit: 2/h, ban: 1h}, {uri: /plain, limit: 2/h}]");
    List<Blocked> blocked = new ArrayList<>();
    engine.onBlocked(blocked::add);

    for (String path : List.of("/paid", "/plain")) {
      for (int i = 0; i < 3; i++) {
        Decision decision = new FakeCall(path).through(engine);
        assertThat(decision.rule().id()).isEqualTo("overload");
        assertThat(decision.retryAfterSeconds()).isBetween(1L, 3L);
      }
    }
    engine.stopOverload();

    assertThat(blocked).hasSize(6).allMatch(each -> each.reason == Blocked.Reason.OVERLOAD);
    assertThat(engine.outcomes().get("overload").rejected()).isEqualTo(6);
    assertThat(passing(new FakeCall("/paid"))).isEqualTo(2);
    assertThat(passing(new FakeCall("/plain"))).isEqualTo(2);
  }

  @Test
  void exemptCallsAndOtherEndpointsPass() throws Exception {
    drown("overload: {}\nexempt: {uris: [/health], ips: [192.0.2.9]}");

    assertThat(new FakeCall("/health").through(engine).rejected()).isFalse();
    assertThat(new FakeCall("/cart").from("192.0.2.9").through(engine).rejected()).isFalse();
    assertThat(new FakeCall("/").to("shop.Home.show").through(engine).rejected()).isFalse();
    assertThat(new FakeCall("/cart").through(engine).rejected()).isTrue();
  }

  @Test
  void aCallWaitsNoLongerThanMaxWait() throws Exception {
    drown("overload: {max-wait: 40ms}");
    long before = bed.millis();

    assertThat(new FakeCall("/cart").through(engine).rejected()).isTrue();
    assertThat(bed.millis() - before).isEqualTo(40);
  }

  @Test
  void anEventLoopsCallGoesOnWhenAPlaceComesFree() throws Exception {
    drown("overload: {}");

    assertThat(checkOnLoop(new FakeCall("/cart"))).isNull();
    stuck.forEach(call -> call.ticket().end());
    runLoop();

    assertThat(resumed).singleElement().matches(decision -> !decision.rejected());
  }

  @Test
  void anEventLoopsCallIsRefusedWhenItsWaitIsOver() throws Exception {
    drown("overload: {}");

    assertThat(checkOnLoop(new FakeCall("/cart"))).isNull();
    bed.advance(250);
    runLoop();

    assertThat(resumed).singleElement().matches(Decision::rejected);
  }

  @Test
  void aFaultOnTheWayLetsTheCallThrough() throws Exception {
    drown("overload: {}");
    FakeCall broken =
        new FakeCall("/cart") {
          @Override
          public String value(ValueSource part) {
            throw new StackOverflowError();
          }
        };

    assertThat(broken.through(engine).rejected()).isFalse();
    assertThat(bed.log()).anyMatch(line -> line.contains("ERROR overload: requests pass without"));
  }

  @Test
  void aFaultInTheControllerLetsEveryCallThrough() throws Exception {
    drown("overload: {}");
    new FakeCall("/") {
      @Override
      public boolean isOver() {
        throw new IllegalStateException("broken");
      }
    }.to("shop.Home.show").through(engine);

    tick();

    assertThat(new FakeCall("/cart").through(engine).rejected()).isFalse();
    assertThat(engine.overload().active).isFalse();
    assertThat(bed.log()).anyMatch(line -> line.contains("ERROR overload: requests pass without"));
  }

  /** Calls take 50 ms for some seconds. Then ten come for each that ends, until Weir steps in. */
  private void drown(String yaml) throws Exception {
    load(yaml);
    tick();
    for (int i = 0; i < 1_000 && !engine.overload().active; i++) {
      for (int calls = i < 120 ? 1 : 10; calls > 0; calls--) {
        stuck.add(new FakeCall("/cart"));
        stuck.get(stuck.size() - 1).through(engine);
      }
      tick();
      stuck.remove(0).ticket().end();
    }
    assertThat(engine.overload().active).isTrue();
  }

  private void tick() {
    bed.advance(Overload.TICK_MILLIS);
    engine.reviewOverload();
  }

  private Decision checkOnLoop(FakeCall call) {
    engine.check(call, Stage.ENTRY, null, new Resume(loop::add, resumed::add));
    return engine.check(call, Stage.HANDLER, null, new Resume(loop::add, resumed::add));
  }

  private void runLoop() {
    while (!loop.isEmpty()) {
      loop.remove().run();
    }
  }
}
