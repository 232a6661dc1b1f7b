package dev.weir.store;

import dev.weir.limit.Ban;
import dev.weir.limit.Holder;
import dev.weir.limit.Meter;
import dev.weir.limit.Quota;
import org.jspecify.annotations.Nullable;

/** Charges a locked meter: the steps that every store in this JVM shares. */
public final class Meters {
  private Meters() {}

  /** Answers the charges, and takes all of them or none. Each has the meter at its own index. */
  public static void takeAll(Charges charges, Meter[] meters, long now) {
    for (int i = 0; i < meters.length; i++) {
      fits(meters[i], charges.get(i), now, true);
    }
    boolean passes = charges.passes();
    for (int i = 0; i < meters.length; i++) {
      Charge charge = charges.get(i);
      if (passes && !(charge.terms.shadow && charges.groupRefused(charge))) {
        take(meters[i], charge, charges.holder(), now);
      } else if (!charge.answer().refused()) {
        answer(meters[i], charge, 0, 0, now);
      }
    }
  }

  /** Answers the charge, but takes nothing and bans nobody. */
  public static void peek(Meter meter, Charge charge, long now) {
    if (fits(meter, charge, now, false)) {
      answer(meter, charge, 0, 0, now);
    }
  }

  /** Lets time pass, and tells whether the charge could be taken. If not, it is answered so. */
  static boolean fits(Meter meter, Charge charge, long now, boolean forReal) {
    Quota quota = charge.quota;
    advance(meter, charge, now);
    long wait = meter.waitMillis(quota, charge.amount, now);
    long banLeft = 0;
    if (charge.terms.banMillis > 0) {
      if (wait > 0 && forReal) {
        meter.banOrNew().impose(meter.used(), quota.capacity, charge.terms.banMillis, now);
      }
      banLeft = banLeft(meter, now);
      wait = Math.max(wait, banLeft);
    }
    if (wait == 0) {
      charge.answer(Answer.NONE);
      return true;
    }
    if (forReal) {
      meter.noteRefusal();
    }
    long resetAt = Math.max(meter.resetAt(quota, now), now + wait);
    charge.answer(Answer.refused(wait, banLeft > 0, resetAt, now));
    return false;
  }

  static void take(Meter meter, Charge charge, @Nullable Holder holder, long now) {
    long receipt = meter.take(charge.quota, charge.amount, holder, now);
    answer(meter, charge, charge.amount, receipt, now);
    if (charge.terms.pending()) {
      meter.banOrNew().awaitOutcome(charge.quota, receipt, now);
    }
  }

  private static void answer(Meter meter, Charge charge, long permits, long receipt, long now) {
    long remaining = charge.quota.capacity - meter.used();
    long resetAt = Math.max(meter.resetAt(charge.quota, now), now);
    charge.answer(Answer.fits(permits, receipt, remaining, resetAt, now));
  }

  /** See {@link Store#settle}. */
  public static void settle(Meter meter, Charge charge, long cost, long now) {
    Answer taken = charge.answer();
    advance(meter, charge, now);
    if (charge.terms.pending()) {
      meter.banOrNew().outcomeKnown(charge.quota, taken.receipt, taken.givenAt, now);
    }
    meter.correct(charge.quota, taken.receipt, cost - taken.permits, now);
  }

  private static void advance(Meter meter, Charge charge, long now) {
    meter.advance(charge.quota, now);
    Ban ban = meter.ban();
    if (ban != null && charge.terms.banMillis > 0) {
      ban.advance(meter, charge.quota, now);
    }
  }

  public static long banLeft(Meter meter, long now) {
    Ban ban = meter.ban();
    return ban == null ? 0 : ban.left(now);
  }

  public static int bytes(Meter meter) {
    return meter.bytes() + (meter.ban() == null ? 0 : Ban.BYTES);
  }
}
