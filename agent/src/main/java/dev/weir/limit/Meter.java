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
  private @Nullable Extras extras;

  /** The quota of its latest call, which a sweep needs. Tiers and reloads change it. */
  private @Nullable Quota latest;

  // Set by a store that finds meters by their keys, before it shares them.
  private String key = "";

  /** The key's hash, with {@link #refused} in its lowest bit, which saves 8 bytes a key. */
  private int hashAndRefused;

  public final void assignTo(String owner) {
    key = owner;
    hashAndRefused = owner.hashCode() & ~1;
  }

  public final String key() {
    return key;
  }

  public final boolean isFor(String other, int otherHash) {
    return (hashAndRefused | 1) == (otherHash | 1) && key.equals(other);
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

  /**
   * Whether it may have seen a later time. A caller that has read the clock before locking must
   * then read it again, or the meter would take that for a step back.
   */
  public boolean mayBeAhead(Quota quota, long now) {
    return true;
  }

  /** Permits in use. */
  public abstract long used();

  /** Milliseconds until so many permits are free, or a window if they never will be. */
  public final long waitMillis(Quota quota, long amount, long now) {
    if (amount <= quota.capacity - used()) {
      return 0;
    }
    return amount > quota.capacity ? quota.windowMillis : untilFree(quota, amount, now);
  }

  /** The wait for an amount that fits the quota, but not what is left of it. */
  abstract long untilFree(Quota quota, long amount, long now);

  /** When more permits will be free than are now; or {@code now}, if all of them are. */
  public long moreAt(Quota quota, long now) {
    if (used() == 0 || quota.capacity == 0) {
      return now;
    }
    return now + untilFree(quota, remaining(quota) + 1, now);
  }

  /** Permits that are free. */
  public final long remaining(Quota quota) {
    return Math.max(0, quota.capacity - used());
  }

  /** Takes permits, and returns their receipt. Only a place has a holder. */
  public abstract long take(Quota quota, long amount, @Nullable Holder holder, long now);

  /** Takes more permits in the window of a receipt, or returns some, unless that has passed. */
  public abstract void correct(Quota quota, long receipt, long change, long now);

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
        : (int) Math.min(parts, parts * used() / Math.max(1, latest.capacity));
  }

  /** Forgets everything, ban included. */
  public final void clear() {
    freeAll();
    hashAndRefused &= ~1;
    if (extras != null && extras.ban != null) {
      extras.ban = new Ban();
    }
  }

  abstract void freeAll();

  public final void noteRefusal() {
    hashAndRefused |= 1;
  }

  /** Whether it has refused a call since it was last cleared. */
  public final boolean refused() {
    return (hashAndRefused & 1) != 0;
  }

  /** Whether another permit would add to its {@link #bytes}. */
  public boolean mustGrow() {
    return false;
  }

  /** Heap that this meter holds. */
  public abstract int bytes();

  public final @Nullable Ban ban() {
    return extras == null ? null : extras.ban;
  }

  public final Ban banOrNew() {
    Extras own = extrasOrNew();
    if (own.ban == null) {
      own.ban = new Ban();
    }
    return own.ban;
  }

  final @Nullable Debt debt() {
    return extras == null ? null : extras.debt;
  }

  /** Null ends a debt. */
  final void owe(@Nullable Debt debt) {
    if (debt != null || ban() != null) {
      extrasOrNew().debt = debt;
    } else {
      extras = null;
    }
  }

  private Extras extrasOrNew() {
    if (extras == null) {
      extras = new Extras();
    }
    return extras;
  }

  /** Writes its state, ban included. These bytes are part of the file store's format. */
  public final void save(ByteBuffer out) {
    Ban ban = ban();
    out.putInt(refused() ? 1 : 0).put((byte) (ban == null ? 0 : 1));
    if (ban != null) {
      ban.save(out);
    }
    saveUse(out);
    if (ban != null) {
      ban.saveRest(out, restBytes());
    }
    saveRest(out);
  }

  /** Makes a new meter the same as the one of its algorithm that was saved. */
  public final void load(ByteBuffer in) {
    if (in.getInt() > 0) {
      noteRefusal();
    }
    Ban ban = in.get() == 0 ? null : banOrNew();
    if (ban != null) {
      ban.load(in);
    }
    loadUse(in);
    if (ban != null) {
      ban.loadRest(in);
    }
    loadRest(in);
  }

  /** 1.0 reads four bytes of a count. What does not fit in them is saved with the rest. */
  static int saved(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  abstract void saveUse(ByteBuffer out);

  abstract void loadUse(ByteBuffer in);

  /** Writes what 1.0 does not read. It leaves zeros there, which must load as nothing. */
  void saveRest(ByteBuffer out) {}

  void loadRest(ByteBuffer in) {}

  /** How much {@link #saveRest} writes. */
  int restBytes() {
    return 0;
  }

  /** What few keys have, so that the others pay one reference for it. */
  private static final class Extras {
    @Nullable Ban ban;
    @Nullable Debt debt;
  }
}
