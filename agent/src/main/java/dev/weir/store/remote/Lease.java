package dev.weir.store.remote;

import dev.weir.limit.Quota;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Store;
import java.util.concurrent.atomic.AtomicInteger;

/** Permits that a remote store has already counted, for this JVM to hand out for a short while. */
final class Lease {
  /** With a tick every 250 ms, what is unused goes back within a second. */
  private static final long LIFE_MILLIS = 700;

  private static final int CLOSED = Integer.MIN_VALUE / 2;

  private final Quota quota;
  private final String key;
  private final long receipt;
  private final int remainingInStore;
  private final long resetAt;
  private final long storeTime;
  private final long askedAt;
  private final long life;
  private final int size;
  private final AtomicInteger left;

  /**
   * Counted from when it was asked for, so that it dies before its window whatever the clocks say.
   */
  Lease(Charge granted, long askedAt) {
    this.quota = granted.quota();
    this.key = granted.key();
    this.receipt = granted.receipt();
    this.remainingInStore = granted.remaining();
    this.resetAt = granted.resetAt();
    this.storeTime = granted.answeredAt();
    this.askedAt = askedAt;
    this.life = Math.min(LIFE_MILLIS, resetAt - storeTime - 1);
    this.size = granted.detachExtra();
    this.left = new AtomicInteger(size);
  }

  int size() {
    return size;
  }

  boolean spent() {
    return left.get() == 0;
  }

  boolean alive(long now) {
    return now >= askedAt && now - askedAt < life;
  }

  /** Answers the charge with one of the permits, if there is one that fits. */
  boolean serve(Charge charge, long now) {
    if (!alive(now) || !quota.sameLimit(charge.quota())) {
      return false;
    }
    int before = left.getAndUpdate(count -> count > 0 ? count - 1 : count);
    if (before > 0) {
      charge.answer(0, false);
      charge.grant(receipt);
      charge.leave(remainingInStore + before - 1, resetAt, storeTime + now - askedAt);
    }
    return before > 0;
  }

  /** Takes back a permit that {@link #serve} gave, unless the lease has closed meanwhile. */
  boolean restore() {
    return left.incrementAndGet() > 0;
  }

  /** Ends the lease, and returns what is unused. */
  void close(Store store) {
    int unused = left.getAndSet(CLOSED);
    if (unused > 0) {
      Charge refund = new Charges().add(quota, key);
      refund.grant(receipt);
      refund.grantExtra(unused - 1);
      store.giveBack(refund);
    }
  }

  /** Ends the lease with no refund, for a count that is being cleared. */
  void drop() {
    left.set(CLOSED);
  }
}
