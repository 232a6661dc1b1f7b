package dev.weir.rejections;

import dev.weir.limit.Quota;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Repeats} of a caller, so that the listener hears of a flood once a second and
 * not at each call.
 *
 * <p>It is a hash table of a fixed size, in which a caller may take any of a few neighbouring
 * slots. If they are all in use, one is overwritten. That loses no count: the listener just hears
 * of that slot's caller again.
 */
public final class RecentRejections {
  private static final int SLOTS = 32_768;
  private static final int WAYS = 8;

  /** Null until a listener first offers a count. */
  private volatile @Nullable AtomicReferenceArray<@Nullable Repeats> slots;

  /** Null unless the listener has heard of this caller, under this quota, in this second. */
  public @Nullable Repeats find(RejectedCall call, Quota quota, String key, long now) {
    AtomicReferenceArray<@Nullable Repeats> all = slots;
    if (all == null) {
      return null;
    }
    int home = home(key, Blocked.addressOf(call));
    for (int slot = home; slot < home + WAYS; slot++) {
      Repeats known = all.get(slot);
      // Slots fill in order and are never emptied, so none is taken after a free one.
      if (known == null || (known.isOf(quota, key, now) && known.isFrom(call))) {
        return known;
      }
    }
    return null;
  }

  /** Keeps the count that a listener has offered for this rejection, if any. */
  @SuppressWarnings("ReferenceEquality")
  public void remember(Blocked heard, Quota quota) {
    Repeats repeats = heard.repeats;
    if (repeats == null) {
      return;
    }
    repeats.standFor(heard, quota, heard.repeatsOnAnyPath);
    AtomicReferenceArray<@Nullable Repeats> all = slots;
    if (all == null) {
      all = new AtomicReferenceArray<>(SLOTS + WAYS);
      slots = all;
    }
    int home = home(heard.key, heard.address());
    for (int slot = home; slot < home + WAYS; slot++) {
      Repeats earlier = all.get(slot);
      if (earlier == null || earlier == repeats || earlier.second != repeats.second) {
        all.lazySet(slot, repeats);
        return;
      }
    }
    all.lazySet(home + ThreadLocalRandom.current().nextInt(WAYS), repeats);
  }

  public void forget() {
    slots = null;
  }

  /** Forgets only these keys, so that a flood of others goes on being folded. */
  public void forget(Set<String> keys) {
    AtomicReferenceArray<@Nullable Repeats> all = slots;
    if (all == null || keys.isEmpty()) {
      return;
    }
    for (int slot = 0; slot < all.length(); slot++) {
      Repeats known = all.get(slot);
      if (known != null) {
        known.forgetIfOf(keys);
      }
    }
  }

  private static int home(String key, String address) {
    int hash = 31 * key.hashCode() + address.hashCode();
    return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(SLOTS - 1);
  }
}
