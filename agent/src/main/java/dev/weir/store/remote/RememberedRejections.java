package dev.weir.store.remote;

import dev.weir.base.Clock;
import dev.weir.limit.Quota;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a remote store's rejection for its wait or a second, whichever is less, so that a blocked
 * client's flood costs the store about one call a second.
 */
public final class RememberedRejections extends ForwardingStore {
  private static final long LIFE_MILLIS = 1_000;

  /** Near the end of its life one call asks again, so that the others need not all do so after. */
  private static final long RENEW_MILLIS = 950;

  private static final int ENTRY_BYTES = 400;

  private final ConcurrentMap<String, Rejection> rejections = new ConcurrentHashMap<>();
  private final long capacity;
  private final Clock clock;

  public RememberedRejections(Store next, long maxBytes, Clock clock) {
    super(next);
    this.capacity = maxBytes / ENTRY_BYTES;
    this.clock = clock;
  }

  @Override
  public boolean take(Charges charges) {
    long now = clock.millis();
    if (!rejections.isEmpty() && repeat(charges, now)) {
      return false;
    }
    boolean passes = next.take(charges);
    for (int i = charges.batchStart();
        i < charges.size() && !(passes && rejections.isEmpty());
        i++) {
      Charge charge = charges.get(i);
      if (!charge.refused()) {
        forget(charge);
      } else if (rejections.size() < capacity) {
        rejections.put(countOf(charge), new Rejection(charge, now));
      }
    }
    return passes;
  }

  private boolean repeat(Charges charges, long now) {
    List<Runnable> answers = new ArrayList<>();
    boolean refused = false;
    for (int i = charges.batchStart(); i < charges.size(); i++) {
      Charge charge = charges.get(i);
      Rejection known = rejections.get(countOf(charge));
      if (known != null && known.fits(charge) && known.holds(now)) {
        if (now - known.at >= RENEW_MILLIS && known.renewing.compareAndSet(false, true)) {
          return false;
        }
        refused |= !charge.shadow();
        answers.add(() -> known.answer(charge, now));
      }
    }
    if (refused) {
      answers.forEach(Runnable::run);
    }
    return refused;
  }

  @Override
  public void giveBack(Charge charge) {
    next.giveBack(charge);
    forget(charge);
  }

  @Override
  public void keep(Charge charge) {
    next.keep(charge);
    // The next try may now earn a ban, which only the store can impose.
    forget(charge);
  }

  @Override
  public void clear(Charge charge) {
    next.clear(charge);
    forget(charge);
  }

  @Override
  public void unblock(String ruleId, @Nullable String key) {
    next.unblock(ruleId, key);
    rejections.clear();
  }

  @Override
  public void unblockHere(String ruleId, @Nullable String key) {
    rejections.clear();
  }

  /** Drops what is too old to repeat. Call at least once a second. */
  public void tick() {
    long now = clock.millis();
    rejections.values().removeIf(rejection -> !rejection.holds(now));
  }

  private void forget(Charge charge) {
    if (!rejections.isEmpty()) {
      rejections.remove(countOf(charge));
    }
  }

  private static final class Rejection {
    final long at;
    final AtomicBoolean renewing = new AtomicBoolean();

    private final Quota quota;
    private final long banMillis;
    private final long waitMillis;
    private final boolean banned;
    private final long resetAt;
    private final long storeTime;

    Rejection(Charge charge, long at) {
      this.at = at;
      this.quota = charge.quota();
      this.banMillis = charge.banMillis();
      this.waitMillis = charge.waitMillis();
      this.banned = charge.banned();
      this.resetAt = charge.resetAt();
      this.storeTime = charge.answeredAt();
    }

    boolean holds(long now) {
      return now >= at && now - at < Math.min(waitMillis, LIFE_MILLIS);
    }

    /** False once the rule has changed. */
    boolean fits(Charge charge) {
      return quota.sameLimit(charge.quota()) && banMillis == charge.banMillis();
    }

    void answer(Charge charge, long now) {
      charge.answer(waitMillis - (now - at), banned);
      charge.leave(0, resetAt, storeTime + now - at);
    }
  }
}
