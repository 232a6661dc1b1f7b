package dev.weir.store.memory;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Latch;
import dev.weir.store.EvictionRank;
import dev.weir.store.Evictions;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps the memory store within its size.
 *
 * <p>A sweep drops expired keys, then the keys that have used the least of their quota, and blocked
 * ones last. So a flood of new keys neither frees a blocked client nor locks out a new one. It
 * frees an eighth of the space at a time, which spreads its cost over the keys that then fill it.
 */
final class MemoryBound {
  private final long maxBytes;
  private final ConcurrentMap<String, MeterTable> tables;
  private final Clock clock;
  private final AtomicLong bytes = new AtomicLong();
  private final Evictions evictions;
  private final Latch sweeping = new Latch() {};

  MemoryBound(long maxBytes, ConcurrentMap<String, MeterTable> tables, Clock clock, Health health) {
    this.maxBytes = maxBytes;
    this.tables = tables;
    this.clock = clock;
    this.evictions = new Evictions("memory", clock, health.log);
  }

  void add(int more) {
    bytes.addAndGet(more);
  }

  /** Notes that a key now takes more room, and makes that room. */
  void grow(int more) {
    if (more > 0) {
      add(more);
      enforce();
    }
  }

  long evictions() {
    return evictions.total();
  }

  /**
   * Makes room if the store is full. Other threads go on meanwhile. Those that get far ahead wait
   * for a second at most, and then throw.
   */
  void enforce() {
    long held = bytes.get();
    if (held <= maxBytes) {
      return;
    }
    if (held > maxBytes + maxBytes / 8) {
      sweeping.lock();
    } else if (!sweeping.tryLock()) {
      return;
    }
    try {
      if (bytes.get() > maxBytes) {
        evictDownTo(maxBytes - maxBytes / 8);
      }
    } finally {
      sweeping.state = Latch.FREE;
    }
  }

  void cleanUp() {
    // A sweep that is under way drops the expired keys too.
    if (!sweeping.tryLock()) {
      return;
    }
    try {
      sweep(EvictionRank.EXPIRED, Long.MAX_VALUE);
      evictions.report();
    } finally {
      sweeping.state = Latch.FREE;
    }
  }

  private void evictDownTo(long target) {
    long[] bytesByRank = sweep(EvictionRank.EXPIRED, Long.MAX_VALUE);
    long excess = bytes.get() - target;
    if (excess <= 0) {
      return;
    }
    int rank = EvictionRank.EXPIRED + 1;
    while (rank < EvictionRank.BANNED && bytesByRank[rank] < excess) {
      excess -= bytesByRank[rank++];
    }
    sweep(rank, excess);
    evictions.report();
  }

  /**
   * Drops every key ranked below {@code rank}, and {@code budget} bytes of keys at that rank.
   * Returns the bytes kept at each rank.
   */
  private long[] sweep(int rank, long budget) {
    long[] kept = new long[EvictionRank.BANNED + 1];
    long[] left = {budget};
    for (MeterTable table : tables.values()) {
      table.forEach(
          meter -> {
            if (!meter.tryLock()) {
              return;
            }
            int after = Latch.FREE;
            try {
              int its = EvictionRank.of(meter, clock.millis());
              int size = MeterTable.entryBytes(meter);
              if (its < rank || (its == rank && left[0] > 0)) {
                left[0] -= its == rank ? size : 0;
                table.remove(meter);
                after = Latch.RETIRED;
                bytes.addAndGet(-size);
                evictions.dropped(its);
              } else {
                kept[its] += size;
              }
            } finally {
              meter.state = after;
            }
          });
      table.shrink();
      tables.computeIfPresent(
          table.counter.identity, (identity, known) -> known.size() == 0 ? null : known);
    }
    return kept;
  }
}
