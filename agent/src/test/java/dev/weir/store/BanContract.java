package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.limit.Algorithm;
import dev.weir.limit.Counter;
import dev.weir.limit.EachRate;
import dev.weir.limit.Quota;
import dev.weir.limit.Window;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** How every store bans. It is the first part of {@link StoreContract}. */
public abstract class BanContract {
  protected static final long MINUTE = 60_000;

  protected final TestBed bed = new TestBed();

  protected abstract Store store();

  @ParameterizedTest
  @EachRate
  void banOutlastsTheWindowAndTriesDoNotExtendIt(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 1);
    assertThat(takeWithBan(quota, false).answer().permits > 0).isTrue();
    assertThat(takeWithBan(quota, false).answer().waitMillis).isEqualTo(10 * MINUTE);
    bed.advance(9 * MINUTE);
    Charge banned = takeWithBan(quota, false);
    assertThat(banned.answer().banned).isTrue();
    assertThat(banned.answer().waitMillis).isEqualTo(MINUTE);
    bed.advance(MINUTE);
    assertThat(takeWithBan(quota, false).answer().permits > 0).isTrue();
  }

  @ParameterizedTest
  @EachRate
  void pendingPermitsRejectButNeverBan(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 1);
    Charge pending = takeWithBan(quota, true);
    Charge refused = takeWithBan(quota, true);
    assertThat(refused.answer().refused()).isTrue();
    assertThat(refused.answer().banned).isFalse();
    store().settle(pending, 0);

    store().settle(takeWithBan(quota, true), 1);
    assertThat(takeWithBan(quota, true).answer().banned).isTrue();
    store().clear(refused);
    assertThat(takeWithBan(quota, true).answer().permits > 0).isTrue();
  }

  @ParameterizedTest
  @EachRate
  void permitThatIsNeverSettledStopsShieldingItsKeyWithinItsWindow(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 3);
    takeWithBan(quota, true);
    // The key stays in use, so that nothing of it is dropped for being idle.
    bed.advance(15_000);
    store().settle(takeWithBan(quota, true), 1);
    bed.advance(15_000);
    store().settle(takeWithBan(quota, true), 1);

    bed.advance(30_000);

    assertThat(failUntilRefused(quota).answer().banned).isTrue();
  }

  @Test
  void eachPendingPermitExpiresByItself() {
    Quota quota = quota("r", Algorithm.SLIDING_WINDOW, 2);
    Charge late = takeWithBan(quota, true);
    bed.advance(30_000);
    Charge open = takeWithBan(quota, true);
    bed.advance(30_000);

    store().settle(late, 1);
    assertThat(failUntilRefused(quota).answer().banned).isFalse();
    store().settle(open, 1);
    assertThat(failUntilRefused(quota).answer().banned).isTrue();
  }

  @ParameterizedTest
  @EachRate
  void permitFromBeforeAResetSettlesNoLaterOne(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 1);
    bed.advance(MINUTE - 1);
    Charge before = takeWithBan(quota, true);
    store().clear(before);
    bed.advance(1);
    takeWithBan(quota, true);

    store().settle(before, 1);

    assertThat(takeWithBan(quota, true).answer().banned).isFalse();
  }

  @ParameterizedTest
  @EachRate
  void manyPendingPermitsBanOnlyOnceTheLastIsKept(Algorithm algorithm) {
    int limit = algorithm == Algorithm.SLIDING_WINDOW ? 16 : 40;
    Quota quota = quota("r", algorithm, limit);
    List<Charge> open = new ArrayList<>();
    for (int i = 0; i < limit; i++) {
      open.add(takeWithBan(quota, true));
      bed.advance(1);
    }

    for (Charge charge : open) {
      assertThat(takeWithBan(quota, true).answer().banned).isFalse();
      store().settle(charge, 1);
    }

    assertThat(takeWithBan(quota, true).answer().banned).isTrue();
  }

  public static Quota quota(String rule, Algorithm algorithm, int perMinute) {
    return new Quota(
        new Counter(rule, "", "ip", algorithm, new Window(MINUTE)),
        perMinute,
        perMinute,
        ZoneOffset.UTC);
  }

  /** Takes and keeps permits, and gives the first charge that is refused. */
  private Charge failUntilRefused(Quota quota) {
    Charge charge = takeWithBan(quota, true);
    for (; charge.answer().permits > 0; charge = takeWithBan(quota, true)) {
      store().settle(charge, 1);
    }
    return charge;
  }

  private Charge takeWithBan(Quota quota, boolean pending) {
    Charges charges = new Charges(null);
    Charge charge = Charging.add(charges, quota, "a", Charging.ban(10 * MINUTE, pending));
    Charging.take(store(), charges);
    return charge;
  }
}
