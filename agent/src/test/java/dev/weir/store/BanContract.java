package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.limit.Algorithm;
import dev.weir.limit.Counter;
import dev.weir.limit.Quota;
import dev.weir.limit.Window;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How every store bans. It is the first part of {@link StoreContract}. */
public abstract class BanContract {
  protected static final long MINUTE = 60_000;

  protected final TestBed bed = new TestBed();

  protected abstract Store store();

  @ParameterizedTest
  @EnumSource
  void banOutlastsTheWindowAndTriesDoNotExtendIt(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 1);
    assertThat(takeWithBan(quota, false).taken()).isTrue();
    assertThat(takeWithBan(quota, false).waitMillis()).isEqualTo(10 * MINUTE);
    bed.advance(9 * MINUTE);
    Charge banned = takeWithBan(quota, false);
    assertThat(banned.banned()).isTrue();
    assertThat(banned.waitMillis()).isEqualTo(MINUTE);
    bed.advance(MINUTE);
    assertThat(takeWithBan(quota, false).taken()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void pendingPermitsRejectButNeverBan(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 1);
    Charge pending = takeWithBan(quota, true);
    Charge refused = takeWithBan(quota, true);
    assertThat(refused.refused()).isTrue();
    assertThat(refused.banned()).isFalse();
    store().giveBack(pending);

    store().keep(takeWithBan(quota, true));
    assertThat(takeWithBan(quota, true).banned()).isTrue();
    store().clear(refused);
    assertThat(takeWithBan(quota, true).taken()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void permitThatIsNeverSettledStopsShieldingItsKeyWithinItsWindow(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 3);
    takeWithBan(quota, true);
    // The key stays in use, so that nothing of it is dropped for being idle.
    bed.advance(15_000);
    store().keep(takeWithBan(quota, true));
    bed.advance(15_000);
    store().keep(takeWithBan(quota, true));

    bed.advance(30_000);

    assertThat(failUntilRefused(quota).banned()).isTrue();
  }

  @Test
  void eachPendingPermitExpiresByItself() {
    Quota quota = quota("r", Algorithm.SLIDING_WINDOW, 2);
    Charge late = takeWithBan(quota, true);
    bed.advance(30_000);
    Charge open = takeWithBan(quota, true);
    bed.advance(30_000);

    store().keep(late);
    assertThat(failUntilRefused(quota).banned()).isFalse();
    store().keep(open);
    assertThat(failUntilRefused(quota).banned()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void permitFromBeforeAResetSettlesNoLaterOne(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 1);
    bed.advance(MINUTE - 1);
    Charge before = takeWithBan(quota, true);
    store().clear(before);
    bed.advance(1);
    takeWithBan(quota, true);

    store().keep(before);

    assertThat(takeWithBan(quota, true).banned()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void manyPendingPermitsBanOnlyOnceTheLastIsKept(Algorithm algorithm) {
    int limit = algorithm == Algorithm.SLIDING_WINDOW ? 16 : 40;
    Quota quota = quota("r", algorithm, limit);
    List<Charge> open = new ArrayList<>();
    for (int i = 0; i < limit; i++) {
      open.add(takeWithBan(quota, true));
      bed.advance(1);
    }

    for (Charge charge : open) {
      assertThat(takeWithBan(quota, true).banned()).isFalse();
      store().keep(charge);
    }

    assertThat(takeWithBan(quota, true).banned()).isTrue();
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
    for (; charge.taken(); charge = takeWithBan(quota, true)) {
      store().keep(charge);
    }
    return charge;
  }

  private Charge takeWithBan(Quota quota, boolean pending) {
    Charges charges = new Charges();
    Charge charge = charges.add(quota, "a").withBan(10 * MINUTE, pending);
    store().take(charges);
    return charge;
  }
}
