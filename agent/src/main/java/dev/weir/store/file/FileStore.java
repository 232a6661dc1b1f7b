package dev.weir.store.file;

import dev.weir.base.Clock;
import dev.weir.base.Digests;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.limit.Algorithm;
import dev.weir.limit.Meter;
import dev.weir.limit.Quota;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.EvictionRank;
import dev.weir.store.Evictions;
import dev.weir.store.Meters;
import dev.weir.store.Pending;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts in one bounded file, which outlives this JVM and which the others on its host share.
 *
 * <p>Each call locks the file, reads the clock, loads its meters, charges them and writes them
 * back. A call that cannot throws {@link StoreException}, and the next one tries again.
 */
public final class FileStore implements Store {
  /** The name of its layer in {@link Health}. */
  public static final String LAYER = "file store";

  private static final int BUCKETS_PER_TURN = 16;
  private static final long PAUSE_NANOS = 50_000;

  /** Says which slots a sweep erases. */
  private interface Doomed {
    boolean test(Buckets buckets, int slot);
  }

  private final CountsFile file;
  private final Clock clock;
  private final Layer layer;
  private final Evictions evictions;

  /** The name of an app's file. A digest stands in for one that a file system might mind. */
  public static String fileName(String app) {
    return Digests.safeName(app) + ".counts";
  }

  /** Opens or makes the file. If it cannot, it reports that and does not throw. */
  public FileStore(Path path, long maxBytes, Clock clock, Health health) {
    this.file = new CountsFile(path, maxBytes, clock);
    this.clock = clock;
    this.layer = health.layer(LAYER);
    this.evictions = new Evictions("file", clock, health.log);
    try {
      FileHeader header = file.locked(buckets -> buckets.header);
      if (header.buckets != FileHeader.bucketsIn(maxBytes)) {
        health.warn(
            "file store size",
            path
                + " keeps the size that it was made with, "
                + header.fileBytes()
                + " bytes; to apply store.max-memory, delete it, which clears its counts");
      }
    } catch (StoreException e) {
      layer.failed("cannot open the counts", e);
    }
  }

  @Override
  public @Nullable Pending take(Charges charges) {
    long evicted = evictions.total();
    locked(buckets -> take(buckets, charges));
    if (evictions.total() != evicted) {
      evictions.report();
    }
    return null;
  }

  private Meter[] take(Buckets buckets, Charges charges) throws IOException {
    Meter[] meters = new Meter[charges.size()];
    int last = meters.length - 1;
    int slot = Buckets.ABSENT;
    for (int i = 0; i <= last; i++) {
      slot = buckets.find(charges.get(i));
      meters[i] = buckets.meter(slot, charges.get(i).quota.counter);
    }
    long now = clock.millis();
    Meters.takeAll(charges, meters, now);
    // Backwards, because the last charge's bucket is still at hand.
    for (int i = last; i >= 0; i--) {
      Charge charge = charges.get(i);
      save(buckets, i == last ? slot : buckets.find(charge), charge, meters[i], now);
    }
    return meters;
  }

  private void save(Buckets buckets, int slot, Charge charge, Meter meter, long now)
      throws IOException {
    if (slot != Buckets.ABSENT) {
      buckets.write(slot, charge.quota, meter, now);
    } else if (EvictionRank.of(meter, now) != EvictionRank.EXPIRED) {
      int cheapest = buckets.cheapest(now);
      evictions.dropped(buckets.rank(cheapest, now));
      buckets.write(cheapest, charge.quota, meter, now);
    }
  }

  @Override
  public void peek(Charge charge) {
    if (!charge.quota.counter.algorithm.followsTheLimit()) {
      update(charge, (meter, now) -> Meters.peek(meter, charge, now));
      return;
    }
    // A bucket is not written back, as its slot would then expire by the quota that asks.
    Meter bucket = locked(buckets -> buckets.meter(buckets.find(charge), charge.quota.counter));
    Meters.peek(bucket, charge, clock.millis());
  }

  @Override
  public void settle(Charge charge, long cost) {
    update(charge, (meter, now) -> Meters.settle(meter, charge, cost, now));
  }

  @Override
  public void clear(Charge charge) {
    update(charge, (meter, now) -> meter.clear());
  }

  @Override
  public void unblock(String ruleId, @Nullable String key) {
    Hashes hashes = new Hashes(file.locked(buckets -> buckets.header).salt);
    long ruleHash = hashes.ofName(ruleId);
    long keyHash = key == null ? 0 : hashes.ofKey(key);
    sweep(
        (buckets, slot) ->
            buckets.ruleHash(slot) == ruleHash
                && (key == null || buckets.keyHash(slot) == keyHash));
  }

  @Override
  public boolean holds(Quota quota) {
    boolean sliding = quota.counter.algorithm == Algorithm.SLIDING_WINDOW;
    return !quota.isConcurrency()
        && !(sliding && quota.capacity > StoreSettings.MAX_SLIDING_IN_FILE);
  }

  @Override
  public void cleanUp() {
    sweepOrReport((buckets, slot) -> buckets.rank(slot, clock.millis()) == EvictionRank.EXPIRED);
    evictions.report();
  }

  @Override
  public String type() {
    return "file";
  }

  /** Reads the whole file. */
  @Override
  public long keys() {
    return sweepOrReport((buckets, slot) -> false);
  }

  @Override
  public long evictions() {
    return evictions.total();
  }

  @Override
  public void close() {
    file.close();
  }

  /** Applies a change to the charge's meter, and saves it. */
  private void update(Charge charge, ObjLongConsumer<Meter> change) {
    locked(
        buckets -> {
          int slot = buckets.find(charge);
          Meter meter = buckets.meter(slot, charge.quota.counter);
          long now = clock.millis();
          change.accept(meter, now);
          save(buckets, slot, charge, meter, now);
          return meter;
        });
  }

  private <T> T locked(CountsFile.Work<T> work) {
    T result = file.locked(work);
    layer.recovered();
    return result;
  }

  private long sweepOrReport(Doomed doomed) {
    try {
      return sweep(doomed);
    } catch (StoreException e) {
      layer.failed("cannot go through the counts", e);
      return UNKNOWN;
    }
  }

  /** Returns how many keys are left. It lets go of the lock often, so that calls get their turn. */
  private long sweep(Doomed doomed) {
    int total = file.locked(buckets -> buckets.header).buckets;
    long kept = 0;
    for (int first = 0; first < total; first += BUCKETS_PER_TURN) {
      int from = first;
      kept += file.locked(buckets -> sweep(buckets, from, doomed));
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    layer.recovered();
    return kept;
  }

  private static int sweep(Buckets buckets, int from, Doomed doomed) throws IOException {
    int kept = 0;
    int to = Math.min(from + BUCKETS_PER_TURN, buckets.header.buckets);
    for (int bucket = from; bucket < to; bucket++) {
      buckets.read(bucket);
      for (int slot = 0; slot < Buckets.SLOTS; slot++) {
        if (buckets.isEmpty(slot)) {
          continue;
        }
        if (doomed.test(buckets, slot)) {
          buckets.erase(slot);
        } else {
          kept++;
        }
      }
    }
    return kept;
  }
}
