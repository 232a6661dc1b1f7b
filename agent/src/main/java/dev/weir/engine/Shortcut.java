package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Latch;
import dev.weir.base.Layer;
import dev.weir.limit.Meter;
import dev.weir.limit.Quota;
import dev.weir.rejections.Repeats;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.rule.Tiers;
import dev.weir.rule.source.Identity;
import dev.weir.stats.BusyKeys;
import dev.weir.stats.RuleOutcomes;
import dev.weir.store.KnownMeters;
import dev.weir.store.Store;
import org.jspecify.annotations.Nullable;

/**
 * The way through one {@link Rule#plain} rule for a known key in memory.
 *
 * <p>That is nearly every call, in a flood too, and the general way spends most of its time on what
 * such a call does not need: a batch of charges, all or none, and a second reading for the verdict.
 * This asks the same meter under the same lock, and so counts alike. Whatever is unusual, it leaves
 * untouched for the general way.
 */
public final class Shortcut {
  final boolean byAddress;

  private final Rule rule;
  private final Quota quota;
  private final String tierMark;
  private final RuleOutcomes outcomes;
  private final BusyKeys busyKeys;
  private final Verdicts verdicts;
  private final Store store;
  private final Clock clock;
  private final Layer keyHealth;
  private final Layer storeHealth;
  private volatile KnownMeters meters = KnownMeters.NONE;

  Shortcut(
      Binding binding,
      boolean byAddress,
      Store store,
      Tally tally,
      Verdicts verdicts,
      Clock clock,
      Health health) {
    this.rule = binding.rule;
    this.quota = binding.quotas(Tiers.NONE, true)[0];
    this.tierMark = binding.markOf(quota);
    this.outcomes = tally.of(rule);
    this.byAddress = byAddress;
    this.store = store;
    this.busyKeys = tally.busyKeys;
    this.verdicts = verdicts;
    this.clock = clock;
    this.keyHealth = health.layer("keys");
    this.storeHealth = health.layer("store");
  }

  /**
   * The key to try, or null. An address is tried as it stands, without a look at its text: IPv4 is
   * its own key, and IPv6 that should be cut to its network just finds no meter.
   */
  @Nullable String keyOf(Call call, Identity identity) {
    try {
      return byAddress ? call.address() : Keys.of(call.valuesFor(rule), rule, identity);
    } catch (Throwable reportedByTheGeneralWay) {
      return null;
    }
  }

  /** Takes a permit for a call that has no other checkpoint. If it cannot, it counts nothing. */
  public boolean admit(String key) {
    long early = clock.millis();
    Meter meter = find(key);
    if (meter == null || !meter.tryLockSoon()) {
      return false;
    }
    boolean passes;
    try {
      long now = advance(meter, early);
      passes = meter.used() < quota.capacity && !meter.mustGrow();
      if (passes) {
        meter.take(quota, 1, null, now);
      }
      meter.unlock();
    } catch (Throwable e) {
      meter.state = Latch.FREE;
      throw e;
    }
    if (passes) {
      outcomes.allowedAlone.increment();
      busyKeys.count(shown(key), 1, 0);
      noteSuccess();
    }
    return passes;
  }

  /** Decides the call, and counts that. Null if it has left the call to the general way. */
  @Nullable Decision decide(Call call, String key) {
    long early = clock.millis();
    Meter meter = find(key);
    if (meter == null) {
      return null;
    }
    // Work that needs no lock comes first. The processor can overlap it with fetching the meter
    // from memory, but it cannot overlap anything across the lock.
    Repeats repeats = meter.refused() ? verdicts.repeatsOf(call, quota, key, early) : null;
    Decision decision = call.decisionOrNew();
    boolean mayBeBusy = busyKeys.mayCount(shown(key));
    if (!meter.tryLockSoon()) {
      return null;
    }
    long now;
    long wait;
    long receipt = 0;
    long remaining;
    long resetAt;
    boolean unusual;
    try {
      now = advance(meter, early);
      wait = meter.waitMillis(quota, 1, now);
      // The store must hear of a key's first refusal, and of a meter that needs more room.
      unusual = wait > 0 ? !meter.refused() : meter.mustGrow();
      if (wait == 0 && !unusual) {
        receipt = meter.take(quota, 1, null, now);
      }
      remaining = meter.remaining(quota);
      resetAt = meter.resetAt(quota, now);
      meter.unlock();
    } catch (Throwable e) {
      meter.state = Latch.FREE;
      throw e;
    }
    if (unusual) {
      return null;
    }
    if (wait > 0) {
      decision.refuse(rule, key, quota, wait, Math.max(resetAt, now + wait));
      outcomes.rejectedAlone.increment();
      verdicts.announceOverLimit(call, quota, tierMark, now, repeats);
    } else {
      decision.pass(rule, key, quota, receipt, remaining, resetAt);
      decision.talliedKey = shown(key);
      outcomes.allowedAlone.increment();
    }
    if (mayBeBusy) {
      busyKeys.add(shown(key), wait > 0 ? 0 : 1, wait > 0 ? 1 : 0);
    }
    noteSuccess();
    return decision;
  }

  /**
   * Lets time pass in the meter, and gives that time. The clock was read {@code early}, before the
   * lock, as that is faster. It is read again if another thread has since used a later time.
   */
  private long advance(Meter locked, long early) {
    long now = locked.mayBeAhead(quota, early) ? clock.millis() : early;
    locked.advance(quota, now);
    return now;
  }

  private @Nullable Meter find(String key) {
    Meter meter = meters.get(key);
    if (meter != null) {
      return meter;
    }
    KnownMeters current = store.knownMeters(quota.counter);
    if (current == meters) {
      return null;
    }
    meters = current;
    return current.get(key);
  }

  /** A quota that all callers share stands under its rule's id. */
  private String shown(String key) {
    return key.isEmpty() ? rule.id() : key;
  }

  private void noteSuccess() {
    keyHealth.recovered();
    storeHealth.recovered();
  }
}
