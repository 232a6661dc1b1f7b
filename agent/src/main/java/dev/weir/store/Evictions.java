package dev.weir.store;

import dev.weir.base.Clock;
import dev.weir.base.Log;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the live keys that a store drops for want of room, and logs them now and then. */
public final class Evictions {
  private static final long REPORT_MILLIS = 30_000;

  private final String store;
  private final Clock clock;
  private final Log log;
  private final AtomicLong total = new AtomicLong();
  private long reported;
  private long reportedAt = Long.MIN_VALUE / 2;

  public Evictions(String store, Clock clock, Log log) {
    this.store = store;
    this.clock = clock;
    this.log = log;
  }

  public void dropped(int rank) {
    if (rank != EvictionRank.EXPIRED) {
      total.incrementAndGet();
    }
  }

  public long total() {
    return total.get();
  }

  public synchronized void report() {
    long now = clock.millis();
    long fresh = total.get() - reported;
    if (fresh > 0 && Math.abs(now - reportedAt) >= REPORT_MILLIS) {
      log.warn(
          "the "
              + store
              + " store is full: evicted "
              + fresh
              + " live keys, the least used first; raise store.max-memory to keep them");
      reported += fresh;
      reportedAt = now;
    }
  }
}
