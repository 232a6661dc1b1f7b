package dev.weir.limit;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A bucket, kept as the tokens that it lacks, so that it starts full and a new limit applies at
 * once.
 *
 * <p>The refill is exact: each millisecond adds {@code limit} parts, and {@code windowMillis} parts
 * make a token. A receipt is the time by which its token has grown back.
 *
 * <p>After its capacity is lowered it may lack more than it can hold, and is then just empty. The
 * excess is forgotten only when a token grows, so that a limit that is put back finds its count.
 */
final class TokenBucket extends Meter {
  /** Times are capped here, thousands of years on, so that sums of them cannot overflow. */
  private static final long FOREVER_MILLIS = 1L << 47;

  private long updatedAt;
  private long parts;
  private long lacking;

  @Override
  void elapse(Quota quota, long now) {
    long elapsed = now - updatedAt;
    updatedAt = now;
    if (elapsed <= 0 || lacking == 0) {
      return;
    }
    long window = quota.windowMillis;
    long tokens = divide(elapsed, quota.limit, parts, window);
    if (tokens > 0) {
      lacking = Math.min(lacking, quota.capacity);
    }
    if (tokens >= lacking) {
      lacking = 0;
      parts = 0;
    } else {
      // Both products may wrap, but their difference is less than a window and so is exact.
      parts += elapsed * quota.limit - tokens * window;
      lacking -= tokens;
    }
  }

  @Override
  public long used() {
    return lacking;
  }

  @Override
  long untilFree(Quota quota, long amount, long now) {
    return millisToGrow(Math.min(lacking, quota.capacity) + amount - quota.capacity, quota);
  }

  @Override
  public long take(Quota quota, long amount, @Nullable Holder holder, long now) {
    lacking += amount;
    return resetAt(quota, now);
  }

  @Override
  public void correct(Quota quota, long receipt, long change, long now) {
    // Tokens that have grown back are not refunded. A higher cost empties the bucket at most.
    if (change > 0 || now < receipt) {
      lacking = Math.max(0, Math.min(lacking + change, Math.max(lacking, quota.capacity)));
      parts = lacking == 0 ? 0 : parts;
    }
  }

  @Override
  public long resetAt(Quota quota, long now) {
    long missing = Math.min(lacking, quota.capacity);
    return missing == 0 ? now : updatedAt + millisToGrow(missing, quota);
  }

  @Override
  void freeAll() {
    lacking = 0;
    parts = 0;
  }

  @Override
  void saveUse(ByteBuffer out) {
    out.putLong(updatedAt).putLong(parts).putInt(saved(lacking));
  }

  @Override
  void loadUse(ByteBuffer in) {
    updatedAt = in.getLong();
    parts = in.getLong();
    lacking = in.getInt();
  }

  @Override
  public int bytes() {
    return 56;
  }

  private long millisToGrow(long tokens, Quota quota) {
    return divide(quota.windowMillis, tokens, quota.limit - 1 - parts, quota.limit);
  }

  /** {@code (a * b + c) / divisor}, rounded down and capped. */
  private static long divide(long a, long b, long c, long divisor) {
    if (Long.numberOfLeadingZeros(a) + Long.numberOfLeadingZeros(b) > Long.SIZE + 1) {
      long dividend = a * b + c;
      if (dividend < divisor) {
        return 0;
      }
      // On many processors a 64-bit division costs as much as the rest of a decision's arithmetic.
      return dividend <= Integer.MAX_VALUE
          ? (int) dividend / (int) divisor
          : Math.min(dividend / divisor, FOREVER_MILLIS);
    }
    return BigInteger.valueOf(a)
        .multiply(BigInteger.valueOf(b))
        .add(BigInteger.valueOf(c))
        .divide(BigInteger.valueOf(divisor))
        .min(BigInteger.valueOf(FOREVER_MILLIS))
        .longValue();
  }
}
