package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.rejections.Blocked;
import dev.weir.rule.settings.OnFailure;
import dev.weir.store.remote.RemoteStore;
import dev.weir.store.remote.SharedStore;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HoldTest extends OutboundFixture {
  private static final String WATCH =
      "id: r, outbound: '*', limit: unlimited, obey-retry-after: true";
  private static final String TEN =
      "id: r, outbound: '*', limit: 10/s, wait: 5s, obey-retry-after: true";

  @Test
  void everyJvmRefusesThatKeyAtThatHostWithTheWait() throws Exception {
    Jvm other = jvm(WATCH + ", by: 'header:X-Key'");
    List<Blocked> blocked = new ArrayList<>();
    other.engine.onBlocked(blocked::add);
    Jvm first = jvm(WATCH + ", by: 'header:X-Key'");
    first.engine.outbound.hold(first.send(to("a.example").with("header:X-Key", "1")), 30_000);
    pass(1_000);
    other.send(to("a.example").with("header:X-Key", "1"));
    other.send(to("a.example").with("header:X-Key", "2"));
    other.send(to("b.example").with("header:X-Key", "1"));
    assertThat(other.passed).isEqualTo(2);
    assertThat(refused).singleElement().matches(Decision::held);
    assertThat(refused.get(0).retryAfterMillis()).isEqualTo(29_000);
    assertThat(blocked).singleElement().matches(row -> row.limit.equals("Retry-After"));
  }

  @Test
  void callsWaitItOutAndAreThenStillSpaced() throws Exception {
    Jvm jvm = jvm(TEN);
    hold(jvm, 2_500);
    jvm.send(3);
    pass(5_000);
    assertThat(sent).containsExactly(0L, 2_500L, 2_600L, 2_700L);
  }

  @Test
  void oneThatIsLongerThanTheWaitRefusesAtOnce() throws Exception {
    Jvm jvm = jvm(TEN);
    hold(jvm, 5_001);
    jvm.send(1);
    assertThat(refused).singleElement().matches(call -> call.retryAfterMillis() == 5_001);
  }

  @Test
  void itStopsACallThatHasAlreadyBookedItsMoment() throws Exception {
    Jvm jvm = jvm(TEN);
    FakeCall first = jvm.send(to("a.example"));
    jvm.send(2);
    pass(10);
    jvm.engine.outbound.hold(first, 2_000);
    pass(5_000);
    assertThat(sent).containsExactly(0L, 2_010L, 2_110L);
  }

  @Test
  void aCallThatWaitsItOutKeepsNoOtherHostsCallsBack() throws Exception {
    Jvm jvm = jvm(TEN);
    hold(jvm, 3_000);
    jvm.send(1);
    jvm.send(to("b.example"));
    pass(5_000);
    assertThat(sent).containsExactly(0L, 100L, 3_000L);
  }

  @Test
  void unblockingLiftsItForCallsThatWaitToo() throws Exception {
    Jvm jvm = jvm(WATCH + ", wait: 1min");
    hold(jvm, 50_000);
    jvm.send(1);
    pass(1_500);
    new Counters(jvm.engine, store).unblock("r", "");
    pass(1_000);
    assertThat(sent).containsExactly(0L, 2_000L);
  }

  @Test
  void aShadowHoldsNobodyEvenOnceItIsEnforced() throws Exception {
    Jvm jvm = jvm(WATCH + ", mode: shadow");
    hold(jvm, 30_000);
    jvm.send(1);
    assertThat(jvm.engine.totalShadow()).isEqualTo(1);
    jvm.load(WATCH);
    jvm.send(1);
    assertThat(sent).hasSize(3);
  }

  @Test
  void aRuleThatDoesNotObeyHoldsNobody() throws Exception {
    Jvm jvm = jvm("outbound: '*', limit: 10/s");
    hold(jvm, 30_000);
    jvm.send(1);
    assertThat(sent).hasSize(2);
  }

  @Test
  void hostsThatHoldNothingTakeNoRoom() throws Exception {
    jvm(WATCH).send(3);
    assertThat(sent).hasSize(3);
    assertThat(store.keys()).isZero();
  }

  @Test
  void aJvmThatFallsBackKeepsTheHoldsThatItHasHeard() throws Exception {
    RemoteStore remote = new RemoteStore(bed);
    Jvm jvm =
        jvm(new SharedStore(remote, store, OnFailure.LOCAL, bed.health.layer("redis")), WATCH);
    hold(jvm, 30_000);
    remote.fail();
    jvm.send(1);
    assertThat(refused).singleElement().matches(Decision::held);
  }

  private static void hold(Jvm jvm, long millis) {
    jvm.engine.outbound.hold(jvm.send(to("a.example")), millis);
  }
}
