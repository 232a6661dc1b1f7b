package dev.weir.store.memory;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Latch;
import dev.weir.limit.Counter;
import dev.weir.limit.Meter;
import dev.weir.limit.Quota;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.KnownMeters;
import dev.weir.store.Meters;
import dev.weir.store.Store;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts in this JVM's heap, within a bound.
 *
 * <p>A known key costs two map reads and one compare-and-set, and allocates nothing. A batch locks
 * all its meters or none, so it cannot deadlock, and reads the clock only then, so that a meter
 * never sees the times of racing threads out of order.
 */
public final class MemoryStore implements Store {
  private final ConcurrentMap<String, MeterTable> tables = new ConcurrentHashMap<>();
  private final Clock clock;
  private final MemoryBound bound;

  public MemoryStore(long maxBytes, Clock clock, Health health) {
    this.clock = clock;
    this.bound = new MemoryBound(maxBytes, tables, clock, health);
  }

  @Override
  public boolean take(Charges charges) {
    int from = charges.batchStart();
    int to = charges.size();
    Meter[] meters = charges.meters;
    for (int attempt = 0; ; attempt++) {
      // All look-ups come first: one may sweep, or fail, and must not do so holding a lock.
      for (int i = from; i < to; i++) {
        meters[i] = meter(charges.get(i));
      }
      int locked = from;
      boolean answered;
      boolean passes = false;
      int grown = 0;
      try {
        while (locked < to && meters[locked].tryLock()) {
          locked++;
        }
        answered = locked == to;
        if (answered) {
          int before = bytes(meters, from, to);
          passes = Meters.takeAll(charges, clock.millis());
          grown = bytes(meters, from, to) - before;
        }
        for (; locked > from; locked--) {
          meters[locked - 1].unlock();
        }
      } finally {
        for (; locked > from; locked--) {
          meters[locked - 1].state = Latch.FREE;
        }
      }
      if (answered) {
        bound.grow(grown);
        return passes;
      }
      Latch.backOff(attempt);
    }
  }

  @Override
  public KnownMeters knownMeters(Counter counter) {
    MeterTable table = tables.get(counter.identity());
    return table == null ? KnownMeters.NONE : table;
  }

  @Override
  public void peek(Charge charge) {
    Meter known = lockExisting(charge.quota().counter(), charge.key());
    Meter meter = known != null ? known : charge.quota().counter().algorithm().newMeter();
    try {
      long now = clock.millis();
      Meters.ask(meter, charge, now, false);
      Meters.report(meter, charge, now);
    } finally {
      meter.state = Latch.FREE;
    }
  }

  @Override
  public void giveBack(Charge charge) {
    settle(charge, true);
  }

  @Override
  public void keep(Charge charge) {
    settle(charge, false);
  }

  @Override
  public void clear(Charge charge) {
    clear(charge.quota().counter(), charge.key());
  }

  private void clear(Counter counter, String key) {
    Meter meter = lockExisting(counter, key);
    if (meter != null) {
      try {
        meter.clear();
      } finally {
        meter.state = Latch.FREE;
      }
    }
  }

  @Override
  public void unblock(String ruleId, @Nullable String key) {
    for (MeterTable table : tables.values()) {
      if (table.counter.ruleId().equals(ruleId)) {
        if (key == null) {
          table.forEach(meter -> clear(table.counter, meter.key()));
        } else {
          clear(table.counter, key);
        }
      }
    }
  }

  @Override
  public void unblockHere(String ruleId, @Nullable String key) {
    unblock(ruleId, key);
  }

  @Override
  public void cleanUp() {
    bound.cleanUp();
  }

  @Override
  public String type() {
    return "memory";
  }

  @Override
  public long keys() {
    return tables.values().stream().mapToLong(MeterTable::size).sum();
  }

  @Override
  public long evictions() {
    return bound.evictions();
  }

  private void settle(Charge charge, boolean refund) {
    Meter meter = lockExisting(charge.quota().counter(), charge.key());
    if (meter != null) {
      try {
        Meters.settle(meter, charge, clock.millis(), refund);
      } finally {
        meter.state = Latch.FREE;
      }
    }
  }

  private static int bytes(Meter[] meters, int from, int to) {
    int bytes = 0;
    for (int i = from; i < to; i++) {
      bytes += Meters.bytes(meters[i]);
    }
    return bytes;
  }

  private Meter meter(Charge charge) {
    Meter meter = existing(charge.quota().counter(), charge.key());
    return meter != null ? meter : addMeter(charge);
  }

  private @Nullable Meter existing(Counter counter, String key) {
    return knownMeters(counter).get(key);
  }

  private Meter addMeter(Charge charge) {
    bound.enforce();
    Quota quota = charge.quota();
    Meter[] meter = {quota.counter().algorithm().newMeter()};
    // Inside compute, so that a sweep cannot drop the table meanwhile.
    tables.compute(
        quota.counter().identity(),
        (identity, known) -> {
          MeterTable table = known != null ? known : new MeterTable(quota.counter());
          Meter raced = table.add(charge.key(), meter[0]);
          if (raced == null) {
            bound.add(MeterTable.entryBytes(meter[0]));
          } else {
            meter[0] = raced;
          }
          return table;
        });
    return meter[0];
  }

  private @Nullable Meter lockExisting(Counter counter, String key) {
    for (int attempt = 0; ; attempt++) {
      Meter meter = existing(counter, key);
      if (meter == null || meter.tryLock()) {
        return meter;
      }
      Latch.backOff(attempt);
    }
  }
}
