package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.limit.Algorithm;
import dev.weir.limit.EachRate;
import dev.weir.rejections.Blocked;
import dev.weir.store.memory.MemoryStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class ShortcutTest extends EngineFixture {
  private final MemoryStore store = new MemoryStore(1 << 20, bed, bed.health);

  ShortcutTest() {
    engine = new Engine(store, bed, bed.health);
  }

  /** An override that no caller has keeps the second rule on the general way. */
  @ParameterizedTest
  @EachRate
  void answersAsTheGeneralWayDoes(Algorithm algorithm) throws Exception {
    String limit = ", limit: 6/s, algorithm: " + algorithm;
    rules(
        "uri: /plain" + limit,
        "uri: /general, overrides: [{keys: [10.9.9.9], limit: 1/s}]" + limit,
        "name: shop.Closed.*, limit: 0/s");
    Map<String, List<Object>> heard =
        Map.of("/plain", new ArrayList<>(), "/general", new ArrayList<>());
    engine.onBlocked(
        blocked -> heard.getOrDefault(blocked.rule, new ArrayList<>()).add(told(blocked)));
    Random random = new Random(7);
    for (int i = 0; i < 5_000; i++) {
      bed.advance(random.nextInt(50) == 0 ? 2_000 : random.nextInt(100));
      if (random.nextInt(10) == 0) {
        store.cleanUp();
      }
      String client = (random.nextBoolean() ? "192.0.2." : "2001:db8::") + random.nextInt(2);
      String endpoint = random.nextInt(5) == 0 ? "shop.Closed.show" : "shop.Cart.show";
      assertThat(answer(new FakeCall("/plain").from(client).to(endpoint)))
          .isEqualTo(answer(new FakeCall("/general").from(client).to(endpoint)));
    }
    assertThat(engine.outcomes().get("/plain").allowed())
        .isEqualTo(engine.outcomes().get("/general").allowed());
    assertThat(engine.outcomes().get("/plain").rejected())
        .isEqualTo(engine.outcomes().get("/general").rejected());
    assertThat(heard.get("/plain")).isNotEmpty().isEqualTo(heard.get("/general"));
    assertThat(engine.totalAllowed() + engine.totalRejected()).isEqualTo(10_000);
  }

  /** The first thread reads the clock, and stalls until another has used up a later window. */
  @ParameterizedTest
  @EachRate
  void aTimeThatWasReadBeforeAStallFreesNothing(Algorithm algorithm) throws Exception {
    Deque<Long> stale = new ArrayDeque<>();
    Clock clock = () -> stale.isEmpty() ? bed.millis() : stale.remove();
    engine = new Engine(new MemoryStore(1 << 20, clock, bed.health), clock, bed.health);
    rules("uri: /a, limit: 4/s, algorithm: " + algorithm);
    long beforeTheStall = bed.millis();
    bed.advance(10_000);
    assertThat(passing(new FakeCall("/a"))).isEqualTo(4);
    stale.add(beforeTheStall);
    assertThat(passing(new FakeCall("/a"))).isZero();
  }

  @Test
  void totalsOutliveTheRuleThatDecidedTheCalls() throws Exception {
    rules("uri: /a, limit: 4/min");
    assertThat(passing(new FakeCall("/a"))).isEqualTo(4);
    bed.advance(Durations.MINUTE);
    rules("uri: /b, limit: 4/min");
    assertThat(engine.totalAllowed()).isEqualTo(4);
    assertThat(engine.totalRejected()).isEqualTo(6);
  }

  @Test
  void anAddressThatOnceHadItsOwnQuotaSharesItsNetworksAfterAReload() throws Exception {
    String rules = "rules: [{uri: /a, limit: 4/min}]\n";
    FakeCall call = new FakeCall("/a").from("2001:db8::1");
    load(rules + "identity: {ipv6-prefix: 128}");
    call.through(engine);
    load(rules);
    bed.advance(Durations.MINUTE);

    assertThat(passing(call)).isEqualTo(4);
  }

  @Test
  void patternsOfTheGreatestLengthMatch() throws Exception {
    rules("uri: '/" + "a?".repeat(499) + "', limit: 4/min");
    assertThat(passing(new FakeCall("/" + "ab".repeat(499)))).isEqualTo(4);
  }

  private static List<Object> told(Blocked of) {
    return List.of(
        of.time,
        of.reason,
        of.limit,
        of.key,
        of.countedBy,
        of.waitMillis,
        of.cost,
        of.holdsKey(),
        of.tierMark(),
        of.address(),
        of.together().size());
  }

  private List<Object> answer(FakeCall call) {
    Decision decision = call.through(engine);
    return List.of(
        decision.rejected(),
        decision.limit(),
        decision.remaining(),
        decision.resetSeconds(),
        decision.retryAfterMillis());
  }
}
