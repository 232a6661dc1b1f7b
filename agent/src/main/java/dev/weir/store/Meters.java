package dev.weir.store;

import dev.weir.limit.Ban;
import dev.weir.limit.Meter;
import dev.weir.limit.Quota;

/** Charges a locked meter: the steps that every store in this JVM shares. */
public final class Meters {
  private Meters() {}

  /** Answers the batch, whose meters are at hand, and charges all of it or none. */
  public static boolean takeAll(Charges charges, long now) {
    Meter[] meters = charges.meters;
    for (int i = charges.batchStart(); i < charges.size(); i++) {
      ask(meters[i], charges.get(i), now, true);
    }
    boolean passes = charges.passes();
    for (int i = charges.batchStart(); i < charges.size(); i++) {
      Charge charge = charges.get(i);
      if (passes && !(charge.shadow() && charges.groupRefused(charge))) {
        take(meters[i], charge, now);
      }
      report(meters[i], charge, now);
    }
    return passes;
  }

  /** Lets time pass, and answers whether the charge could be taken. A peek is not for real. */
  public static void ask(Meter meter, Charge charge, long now, boolean forReal) {
    Quota quota = charge.quota();
    advance(meter, charge, now);
    long wait = meter.waitMillis(quota, now);
    long banLeft = 0;
    if (charge.banMillis() > 0) {
      if (wait > 0 && forReal) {
        meter.banOrNew().impose(meter.used(), quota.capacity(), charge.banMillis(), now);
      }
      banLeft = banLeft(meter, now);
    }
    charge.answer(Math.max(wait, banLeft), banLeft > 0);
    if (forReal && charge.refused()) {
      meter.countRefusal();
    }
  }

  private static void take(Meter meter, Charge charge, long now) {
    charge.grant(meter.take(charge.quota(), now));
    if (charge.pending()) {
      meter.banOrNew().awaitOutcome(charge.quota(), charge.receipt(), now);
    }
  }

  /** Tells the charge what its key has left. */
  public static void report(Meter meter, Charge charge, long now) {
    Quota quota = charge.quota();
    int remaining = charge.refused() ? 0 : quota.capacity() - meter.used();
    charge.leave(remaining, Math.max(meter.resetAt(quota, now), now + charge.waitMillis()), now);
  }

  /** Ends a permit's wait for its outcome, and returns it if {@code refund}. */
  public static void settle(Meter meter, Charge charge, long now, boolean refund) {
    advance(meter, charge, now);
    if (charge.pending()) {
      meter.banOrNew().outcomeKnown(charge.quota(), charge.receipt(), charge.answeredAt(), now);
    }
    if (refund) {
      meter.giveBack(charge.receipt(), now);
    }
  }

  private static void advance(Meter meter, Charge charge, long now) {
    meter.advance(charge.quota(), now);
    Ban ban = meter.ban();
    if (ban != null && charge.banMillis() > 0) {
      ban.advance(meter, charge.quota(), now);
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
