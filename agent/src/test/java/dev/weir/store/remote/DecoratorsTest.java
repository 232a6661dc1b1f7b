package dev.weir.store.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.limit.Algorithm;
import dev.weir.limit.Quota;
import dev.weir.rule.settings.OnFailure;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Store;
import dev.weir.store.StoreContract;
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
      assertThat(take(quota, "a").waitMillis()).isEqualTo(MINUTE - millis);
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
    Charge seen = new Charges().add(quota, "a");
    remote.peek(seen);
    assertThat(seen.remaining()).isBetween(4_850, 4_949);
    bed.advance(750);
    leases.tick();
    remote.peek(seen);
    assertThat(seen.remaining()).isEqualTo(4_950);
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
      Charges charges = new Charges();
      charges.add(wide, "").inGroup(0, false);
      charges.add(quota("closed", Algorithm.FIXED_WINDOW, 0), "key" + call).inGroup(1, false);
      assertThat(store.take(charges)).isFalse();
    }
    assertThat(admitted(wide, "", 2_000)).isEqualTo(990);
  }

  @Test
  void aLeasedPermitStandsWhenAnotherRuleGetsNoAnswer() {
    Quota wide = quota("wide", Algorithm.FIXED_WINDOW, 1_000);
    admitted(wide, "", 10);
    remote.deadRule = "dead";
    Charges charges = new Charges();
    Charge leased = charges.add(wide, "").inGroup(0, false).placed(false, OnFailure.DENY);
    charges.add(quota("dead", Algorithm.FIXED_WINDOW, 1), "").inGroup(1, false);
    assertThat(store.take(charges)).isTrue();
    assertThat(leased.taken()).isTrue();
    assertThat(admitted(wide, "", 2_000)).isEqualTo(989);
  }

  @Test
  void aCallThatDiesWhileRenewingALeaseDoesNotEndLeasing() {
    boolean[] fatal = {false};
    Store dying =
        new ForwardingStore(remote) {
          @Override
          public boolean take(Charges charges) {
            return next.take(charges);
          }

          @Override
          public void giveBack(Charge charge) {
            if (fatal[0]) {
              fatal[0] = false;
              throw new StackOverflowError("injected");
            }
            next.giveBack(charge);
          }

          @Override
          public void clear(Charge charge) {
            next.clear(charge);
          }

          @Override
          public void unblock(String ruleId, String key) {
            next.unblock(ruleId, key);
          }
        };
    Leases leasing = new Leases(dying, 1 << 20, bed);
    Runnable call =
        () -> {
          Charges charges = new Charges();
          charges.add(quota("r", Algorithm.FIXED_WINDOW, 10_000), "a");
          leasing.take(charges);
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
      Charges charges = new Charges();
      charges
          .add(quota("r", Algorithm.FIXED_WINDOW, 2), "a")
          .inGroup(0, shadow)
          .placed(false, policy);
      passed += store.take(charges) ? 1 : 0;
    }
    assertThat(passed).isEqualTo(expected);
    assertThat(bed.log()).singleElement().asString().contains("ERROR", "no reply");
  }

  @Test
  void aLocalRuleIsNotChargedForACallThatTheSharedStoreRefuses() {
    Quota local = quota("local", Algorithm.FIXED_WINDOW, 5);
    Charge last = null;
    for (int call = 0; call < 9; call++) {
      Charges charges = new Charges();
      last = charges.add(local, "a").inGroup(0, false).placed(true, null);
      charges.add(quota("shared", Algorithm.FIXED_WINDOW, 2), "a").inGroup(1, false);
      assertThat(store.take(charges)).isEqualTo(call < 2);
    }
    store.peek(last);
    assertThat(last.remaining()).isEqualTo(3);
    assertThat(remote.keys()).isEqualTo(1);
  }
}
