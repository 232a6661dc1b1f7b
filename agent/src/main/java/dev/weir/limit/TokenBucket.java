package dev.weir.limit;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A bucket, kept as the tokens that it lacks, so that it starts full and a new limit applies at
 * once.
 *
 * <p>The refill is exact: each millisecond adds {@code limit} parts, and {@code windowMillis} parts
 * make a token. A receipt is the time by which its tokens have grown back.
 *
 * <p>After its capacity is lowered it may lack more than it can hold, and is then just empty. The
 * excess is forgotten only when a token grows, so that a limit that is put back finds its count.
 *
 * <p>A cost that turns out higher can also leave it lacking more than it can hold. That is a debt,
 * of one burst at most, and new tokens pay it first. A lower limit or burst cancels it.
 */
final class TokenBucket extends Meter {
  /** Times are capped here, thousands of years on, so that sums of them cannot overflow. */
  private static final long FOREVER_MILLIS = 1L << 47;

  private long updatedAt;
  private long parts;
  private long lacking;

  @Override
  void elapse(Quota quota, long now) {
    Debt owed = debt();
    if (owed != null) {
      carryOver(owed, quota);
    }
    long elapsed = now - updatedAt;
    updatedAt = now;
    if (elapsed <= 0 || lacking == 0) {
      return;
    }
    long window = quota.windowMillis;
    long tokens = divide(elapsed, quota.limit, parts, window);
    if (tokens > 0) {
      lacking = missing(quota);
    }
    if (tokens >= lacking) {
      freeAll();
    } else {
      // Both products may wrap, but their difference is less than a window and so is exact.
      parts += elapsed * quota.limit - tokens * window;
      lacking -= tokens;
      endDebtIfPaid(quota);
    }
  }

  /** Moves the debt to the quota in force, unless that is lower. */
  private void carryOver(Debt owed, Quota quota) {
    if (quota.limit < owed.limit || quota.capacity < owed.capacity) {
      lacking = Math.min(lacking, owed.capacity);
      owe(null);
    } else if (quota.limit > owed.limit || quota.capacity > owed.capacity) {
      owe(new Debt(quota.limit, quota.capacity));
    }
    endDebtIfPaid(quota);
  }

  private void endDebtIfPaid(Quota quota) {
    if (debt() != null && lacking <= quota.capacity) {
      owe(null);
    }
  }

  /** The tokens that must grow before it is full. */
  private long missing(Quota quota) {
    return debt() != null ? lacking : Math.min(lacking, quota.capacity);
  }

  @Override
  public boolean mayBeAhead(Quota quota, long now) {
    return now < updatedAt;
  }

  @Override
  public long used() {
    return lacking;
  }

  @Override
  long untilFree(Quota quota, long amount, long now) {
    return millisToGrow(missing(quota) + amount - quota.capacity, quota);
  }

  @Override
  public long take(Quota quota, long amount, @Nullable Holder holder, long now) {
    lacking += amount;
    return resetAt(quota, now);
  }

  @Override
  public void correct(Quota quota, long receipt, long change, long now) {
    if (change > 0) {
      lacking = Math.min(missing(quota) + change, 2 * quota.capacity);
      owe(lacking > quota.capacity ? new Debt(quota.limit, quota.capacity) : null);
    } else if (now < receipt) {
      // Tokens that have grown back are not refunded too.
      long window = quota.windowMillis;
      long yetToGrow = divide(receipt - now, quota.limit, window - 1, window);
      lacking = Math.max(0, lacking - Math.min(-change, yetToGrow));
      parts = lacking == 0 ? 0 : parts;
      endDebtIfPaid(quota);
    }
  }

  @Override
  public long resetAt(Quota quota, long now) {
    long missing = missing(quota);
    return missing == 0 ? now : updatedAt + millisToGrow(missing, quota);
  }

  @Override
  void freeAll() {
    lacking = 0;
    parts = 0;
    owe(null);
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
  void saveRest(ByteBuffer out) {
    Debt debt = debt();
    out.putLong(lacking - saved(lacking));
    out.putLong(debt == null ? 0 : debt.limit).putLong(debt == null ? 0 : debt.capacity);
  }

  @Override
  void loadRest(ByteBuffer in) {
    lacking += in.getLong();
    Debt owed = new Debt(in.getLong(), in.getLong());
    owe(owed.limit == 0 ? null : owed);
  }

  @Override
  int restBytes() {
    return 3 * Long.BYTES;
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
