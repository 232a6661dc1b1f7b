package dev.weir.store.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.limit.Algorithm;
import dev.weir.limit.Quota;
import dev.weir.rule.settings.OnFailure;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Charging;
import dev.weir.store.ForwardingStore;
import dev.weir.store.Pending;
import dev.weir.store.Store;
import dev.weir.store.StoreContract;
import dev.weir.store.Terms;
import dev.weir.store.memory.MemoryStore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The decorators as they stand in front of Redis. The contract's exact answers hold through them.
 */
class DecoratorsTest extends StoreContract {
  private final RemoteStore remote = new RemoteStore(bed);
  private final Leases leases = new Leases(remote, 1 << 20, bed);
  private final Store store =
      new SharedStore(
          new RememberedRejections(leases, 1 << 20, bed),
          new MemoryStore(1 << 20, bed, bed.health),
          OnFailure.ALLOW,
          bed.health.layer("remote"));

  @Override
  protected Store store() {
    return store;
  }

  @Test
  void aBlockedFloodCostsOneCallASecond() {
    Quota quota = quota("r", Algorithm.SLIDING_WINDOW, 1);
    take(quota, "a");
    for (int millis = 0; millis < 10_000; millis++) {
      assertThat(take(quota, "a").answer().waitMillis).isEqualTo(MINUTE - millis);
      bed.advance(1);
    }
    assertThat(remote.takes).isBetween(11, 12);
  }

  @Test
  void aHotKeyIsServedFromLeasesAndStillStopsAtItsLimit() {
    assertThat(admitted(quota("r", Algorithm.FIXED_WINDOW, 10_000), "a", 11_000)).isEqualTo(10_000);
    assertThat(remote.takes).isLessThan(120);
  }

  @Test
  void atMostOnePercentIsHeldAndItGoesBackWithinASecond() {
    Quota quota = quota("r", Algorithm.FIXED_WINDOW, 10_000);
    admitted(quota, "a", 5_050);
    Charge seen = Charge.of(quota, "a");
    remote.peek(seen);
    assertThat(seen.answer().remaining).isBetween(4_850L, 4_949L);
    bed.advance(750);
    leases.tick();
    remote.peek(seen);
    assertThat(seen.answer().remaining).isEqualTo(4_950);
  }

  @Test
  void aLeaseServesWholeAmountsAndStillStopsAtTheLimit() {
    Quota quota = quota("r", Algorithm.FIXED_WINDOW, 10_000);
    long taken =
        IntStream.range(0, 4_000)
            .mapToLong(call -> Charging.take(store, quota, "a", 3).answer().permits)
            .sum();
    assertThat(taken).isEqualTo(9_999);
    assertThat(remote.takes).isLessThan(200);
  }

  @Test
  void leasedPermitsDieWithTheirWindow() {
    Quota quota = quota("r", Algorithm.FIXED_WINDOW, 1_000);
    bed.advance(MINUTE - 10);
    admitted(quota, "a", 10);
    bed.advance(10);
    assertThat(admitted(quota, "a", 2_000)).isEqualTo(1_000);
  }

  @Test
  void aLeasedPermitIsKeptForOthersWhenItsCallIsRefused() {
    Quota wide = quota("wide", Algorithm.FIXED_WINDOW, 1_000);
    admitted(wide, "", 10);
    for (int call = 0; call < 50; call++) {
      Charges charges = new Charges(null);
      Charging.add(charges, wide, "", Charging.group(0, false));
      Charging.add(
          charges,
          quota("closed", Algorithm.FIXED_WINDOW, 0),
          "key" + call,
          Charging.group(1, false));
      assertThat(Charging.take(store, charges)).isFalse();
    }
    assertThat(admitted(wide, "", 2_000)).isEqualTo(990);
  }

  @Test
  void aLeasedPermitStandsWhenAnotherRuleGetsNoAnswer() {
    Quota wide = quota("wide", Algorithm.FIXED_WINDOW, 1_000);
    admitted(wide, "", 10);
    remote.deadRule = "dead";
    Charges charges = new Charges(null);
    Charge leased =
        Charging.add(charges, wide, "", new Terms(0, false, 0, false, false, OnFailure.DENY));
    Charging.add(charges, quota("dead", Algorithm.FIXED_WINDOW, 1), "", Charging.group(1, false));
    assertThat(Charging.take(store, charges)).isTrue();
    assertThat(leased.answer().permits > 0).isTrue();
    assertThat(admitted(wide, "", 2_000)).isEqualTo(989);
  }

  @Test
  void aCallThatDiesWhileRenewingALeaseDoesNotEndLeasing() {
    boolean[] fatal = {false};
    Store dying =
        new ForwardingStore(remote) {
          @Override
          public Pending take(Charges charges) {
            return next.take(charges);
          }

          @Override
          public void settle(Charge charge, long cost) {
            if (fatal[0]) {
              fatal[0] = false;
              throw new StackOverflowError("injected");
            }
            next.settle(charge, cost);
          }
        };
    Leases leasing = new Leases(dying, 1 << 20, bed);
    Runnable call =
        () -> {
          Charges charges = new Charges(null);
          Charging.add(charges, quota("r", Algorithm.FIXED_WINDOW, 10_000), "a");
          Charging.take(leasing, charges);
        };
    IntStream.range(0, 10).forEach(n -> call.run());
    bed.advance(750);
    fatal[0] = true;
    assertThatThrownBy(call::run).hasMessage("injected");
    bed.advance(1_000);
    leasing.tick();
    int before = remote.takes;
    IntStream.range(0, 1_000).forEach(n -> call.run());
    assertThat(remote.takes - before).isLessThan(30);
  }

  @ParameterizedTest
  @CsvSource({"ALLOW, false, 5", "LOCAL, false, 2", "DENY, false, 0", "DENY, true, 5"})
  void eachRuleChoosesWhatAFailureMeans(OnFailure policy, boolean shadow, int expected) {
    remote.down = true;
    int passed = 0;
    for (int call = 0; call < 5; call++) {
      Charges charges = new Charges(null);
      Charging.add(
          charges,
          quota("r", Algorithm.FIXED_WINDOW, 2),
          "a",
          new Terms(0, shadow, 0, false, false, policy));
      passed += Charging.take(store, charges) ? 1 : 0;
    }
    assertThat(passed).isEqualTo(expected);
    assertThat(bed.log()).singleElement().asString().contains("ERROR", "no reply");
  }

  @Test
  void theErrorOfDenyNamesNoStatusAsOnlyARequestHasOne() {
    remote.down = true;
    Charges charges = new Charges(null);
    Terms deny = new Terms(0, false, 0, false, false, OnFailure.DENY);
    Charging.add(charges, quota("r", Algorithm.FIXED_WINDOW, 2), "a", deny);
    assertThat(Charging.take(store, charges)).isFalse();
    assertThat(bed.log())
        .singleElement()
        .asString()
        .contains("ERROR remote: calls are refused, as on-failure is deny");
  }

  @Test
  void aLocalRuleIsNotChargedForACallThatTheSharedStoreRefuses() {
    Quota local = quota("local", Algorithm.FIXED_WINDOW, 5);
    Charge last = null;
    for (int call = 0; call < 9; call++) {
      Charges charges = new Charges(null);
      last = Charging.add(charges, local, "a", new Terms(0, false, 0, false, true, null));
      Charging.add(
          charges, quota("shared", Algorithm.FIXED_WINDOW, 2), "a", Charging.group(1, false));
      assertThat(Charging.take(store, charges)).isEqualTo(call < 2);
    }
    store.peek(last);
    assertThat(last.answer().remaining).isEqualTo(3);
    assertThat(remote.keys()).isEqualTo(1);
  }
}
