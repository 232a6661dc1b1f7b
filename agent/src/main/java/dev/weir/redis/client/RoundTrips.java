package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Arrays;

/**
 * Measures the round trip to one master, and judges whether it fits in {@code store.timeout}. It
 * uses the quickest of the last few probes, so that one pause is not mistaken for a distant server.
 */
final class RoundTrips {
  private static final int SAMPLES = 3;
  private static final long CALM_PROBE_NANOS = SECONDS.toNanos(2);
  private static final long DOUBTFUL_PROBE_NANOS = MILLISECONDS.toNanos(250);

  /** How long after a time-out more are expected, if a round trip only just fits the timeout. */
  private static final long TIGHT_NANOS = MINUTES.toNanos(1);

  /** The same if it does not fit. This ends too, as a reload may remove its cause. */
  private static final long UNFIT_NANOS = MINUTES.toNanos(10);

  private final long timeoutNanos;
  private volatile long[] latest = {};
  private volatile long missedAt;
  private volatile long missedSecondAt;

  RoundTrips(long timeoutMillis, long now) {
    timeoutNanos = MILLISECONDS.toNanos(timeoutMillis);
    missedAt = now - UNFIT_NANOS;
    missedSecondAt = missedAt;
  }

  /** For one thread at a time. */
  void measured(long nanos, long now) {
    long[] before = latest;
    long[] after = new long[Math.min(SAMPLES, before.length + 1)];
    System.arraycopy(before, 0, after, 1, after.length - 1);
    after[0] = nanos;
    latest = after;
    if (neverFit()) {
      missedAt = now;
    }
  }

  /**
   * Notes a time-out. {@code second} says that it came at a request's second checkpoint, which has
   * only the time that the first one left.
   */
  void missed(boolean second, long now) {
    missedAt = now;
    if (second) {
      missedSecondAt = now;
    }
  }

  /** Whether no call can be answered in time. */
  boolean neverFit() {
    return latest.length == SAMPLES && quickest() >= timeoutNanos;
  }

  /** Whether calls have timed out because Redis is too far away, and are likely to again. */
  boolean mayMissAgain(long now) {
    return recurs(1, now - missedAt) || recurs(2, now - missedSecondAt);
  }

  long nanosBetweenProbes(long now) {
    long[] known = latest;
    boolean doubtful =
        known.length < SAMPLES || known[0] >= timeoutNanos || now - missedAt < CALM_PROBE_NANOS;
    return doubtful ? DOUBTFUL_PROBE_NANOS : CALM_PROBE_NANOS;
  }

  /** Why a call timed out, with the measured time where that is the reason. */
  String explain(long now) {
    String missed = "no reply within " + NANOSECONDS.toMillis(timeoutNanos) + " ms (store.timeout)";
    if (!mayMissAgain(now)) {
      return missed;
    }
    return missed
        + ", as a round trip takes "
        + NANOSECONDS.toMillis(quickest())
        + (recurs(2, now - missedSecondAt)
            ? " ms, and a request with rules at both checkpoints makes two"
            : " ms")
        + "; raise store.timeout, or use a nearer Redis";
  }

  private boolean recurs(int trips, long sinceMiss) {
    long needed = trips * quickest();
    return needed > timeoutNanos / 4 * 3
        && sinceMiss < (needed >= timeoutNanos ? UNFIT_NANOS : TIGHT_NANOS);
  }

  private long quickest() {
    long[] sorted = latest.clone();
    Arrays.sort(sorted);
    return sorted.length == 0 ? 0 : sorted[0];
  }
}
