package dev.weir.limit;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A count that starts afresh at each boundary of the clock. A receipt is its window's end. */
final class FixedWindow extends Meter {
  /** A smaller step back is waited out, or the earlier window would fill the key again. */
  private static final long TOLERATED_STEP_MILLIS = 1_000;

  /** Costs past the limit add up to this at most, which Redis's scripts still hold exactly. */
  private static final long MOST_USED = 1_000 * Rate.MAX_COUNT;

  private long windowEnd = Long.MIN_VALUE;
  private long used;

  @Override
  void elapse(Quota quota, long now) {
    if (now >= windowEnd) {
      windowEnd = quota.windowEnd(now);
      used = 0;
    } else if (windowEnd - now > quota.windowMillis + TOLERATED_STEP_MILLIS) {
      windowEnd = quota.windowEnd(now);
    }
  }

  @Override
  public boolean mayBeAhead(Quota quota, long now) {
    return now + quota.windowMillis < windowEnd;
  }

  @Override
  public long used() {
    return used;
  }

  @Override
  long untilFree(Quota quota, long amount, long now) {
    return windowEnd - now;
  }

  @Override
  public long take(Quota quota, long amount, @Nullable Holder holder, long now) {
    used += amount;
    return windowEnd;
  }

  @Override
  public void correct(Quota quota, long receipt, long change, long now) {
    if (receipt == windowEnd) {
      used = Math.max(0, Math.min(used + change, MOST_USED));
    }
  }

  @Override
  public long resetAt(Quota quota, long now) {
    return windowEnd;
  }

  @Override
  void freeAll() {
    used = 0;
  }

  @Override
  void saveUse(ByteBuffer out) {
    out.putLong(windowEnd).putInt(saved(used));
  }

  @Override
  void loadUse(ByteBuffer in) {
    windowEnd = in.getLong();
    used = in.getInt();
  }

  @Override
  void saveRest(ByteBuffer out) {
    out.putLong(used - saved(used));
  }

  @Override
  void loadRest(ByteBuffer in) {
    used += in.getLong();
  }

  @Override
  int restBytes() {
    return Long.BYTES;
  }

  @Override
  public int bytes() {
    return 48;
  }
}
