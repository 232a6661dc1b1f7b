package dev.weir.limit;

import dev.weir.base.Latch;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What one key has used of one quota.
 *
 * <p>A caller locks the meter, calls {@link #advance}, and then asks and takes at that same time.
 * Asking is apart from taking so that a call can be charged by all its limits or by none. A clock
 * that steps back neither refills a meter nor locks its key out.
 */
public abstract class Meter extends Latch {
  /** Allocated only for rules with a ban, so that other keys pay one reference for it. */
  private @Nullable Ban ban;

  /**
   * The quota of its latest call, by which a sweep judges it. Tiers and reloads make these differ.
   */
  private @Nullable Quota latest;

  private int refusals;

  // Set by a store that finds meters by their keys, before it shares them.
  private String key = "";
  private int keyHash;

  public final void assignTo(String owner) {
    key = owner;
    keyHash = owner.hashCode();
  }

  public final String key() {
    return key;
  }

  public final int keyHash() {
    return keyHash;
  }

  public final boolean isFor(String other, int otherHash) {
    return keyHash == otherHash && key.equals(other);
  }

  /** Lets time pass up to {@code now}. */
  @SuppressWarnings("ReferenceEquality") // It only saves a write.
  public final void advance(Quota quota, long now) {
    if (latest != quota) {
      latest = quota;
    }
    elapse(quota, now);
  }

  abstract void elapse(Quota quota, long now);

  /** Permits in use. */
  public abstract int used();

  /** Milliseconds until a permit is free; 0 if one is free now. */
  public final long waitMillis(Quota quota, long now) {
    if (used() < quota.capacity()) {
      return 0;
    }
    return quota.capacity() == 0 ? quota.windowMillis() : untilFree(quota, now);
  }

  /** The wait of a meter that is used up, under a quota that is not zero. */
  abstract long untilFree(Quota quota, long now);

  /** Takes a permit, and returns the receipt that {@link #giveBack} needs. */
  public abstract long take(Quota quota, long now);

  /** Returns a permit, unless time has already freed it. */
  public abstract void giveBack(long receipt, long now);

  /** When every permit will be free again. */
  public abstract long resetAt(Quota quota, long now);

  /** Whether every permit is free by {@code now}. Unlike {@link #advance}, it changes nothing. */
  public final boolean idle(long now) {
    return latest == null || used() == 0 || resetAt(latest, now) <= now;
  }

  /** The share of its quota that is in use, in whole parts out of {@code parts}. */
  public final int share(int parts) {
    return latest == null
        ? 0
        : (int) Math.min(parts, (long) parts * used() / Math.max(1, latest.capacity()));
  }

  /** Forgets everything, ban included. */
  public final void clear() {
    freeAll();
    refusals = 0;
    if (ban != null) {
      ban = new Ban();
    }
  }

  abstract void freeAll();

  public final void countRefusal() {
    refusals += refusals < Integer.MAX_VALUE ? 1 : 0;
  }

  public final int refusals() {
    return refusals;
  }

  /** Whether another permit would add to its {@link #bytes}. */
  public boolean mustGrow() {
    return false;
  }

  /** Heap that this meter holds. */
  public abstract int bytes();

  public final @Nullable Ban ban() {
    return ban;
  }

  public final Ban banOrNew() {
    if (ban == null) {
      ban = new Ban();
    }
    return ban;
  }

  /** Writes its state, ban included. These bytes are part of the file store's format. */
  public final void save(ByteBuffer out) {
    out.putInt(refusals).put((byte) (ban == null ? 0 : 1));
    if (ban != null) {
      ban.save(out);
    }
    saveUse(out);
    if (ban != null) {
      ban.saveRest(out);
    }
  }

  /** Makes a new meter the same as the one of its algorithm that was saved. */
  public final void load(ByteBuffer in) {
    refusals = in.getInt();
    if (in.get() != 0) {
      banOrNew().load(in);
    }
    loadUse(in);
    if (ban != null) {
      ban.loadRest(in);
    }
  }

  abstract void saveUse(ByteBuffer out);

  abstract void loadUse(ByteBuffer in);
}
