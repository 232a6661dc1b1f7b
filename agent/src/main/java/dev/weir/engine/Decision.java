package dev.weir.engine;

import dev.weir.base.Durations;
import dev.weir.limit.Quota;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Matches;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The verdict on a call so far, and the limit to tell its caller about. */
public final class Decision {
  /** For every call that no rule has matched. Never changed. */
  static final Decision UNMATCHED = new Decision(new Matches());

  /** What a caller refused for concurrency is told: nobody knows when a place will be free. */
  private static final long PLACE_RETRY_MILLIS = 1_000;

  final Charges charges = new Charges();

  /** The key under which the statistics have counted this call as allowed. */
  @Nullable String talliedKey;

  /** Whether the statistics have counted it as one that a rule in shadow would reject. */
  boolean talliedShadow;

  /** Whether Weir has rejected a method inside this call, whose outcome then resets nothing. */
  boolean rejectionInside;

  private final Matches matches;
  private List<Place> places = Collections.emptyList();
  private int firstNewPlace;

  /** The matches that asked nothing of the call. Null until there is one, which is rare. */
  private @Nullable BitSet unclaimed;

  /** Set while the call holds something that its outcome must settle. */
  private @Nullable AtomicReference<@Nullable Permits> creditor;

  /** Set while the call's only permit has no {@link Charge}, as most calls never need one. */
  private @Nullable Quota unbooked;

  private long unbookedReceipt;

  private @Nullable Rule rule;
  private String key = "";
  private boolean limited;
  private boolean rejected;
  private boolean degraded;
  private boolean unanswered;
  private boolean unavailable;
  private long limit;
  private long remaining;
  private long resetAt;
  private long waitMillis;

  Decision(Matches matches) {
    this.matches = matches;
  }

  public boolean rejected() {
    return rejected;
  }

  /** Whether an enforced limit covers the call, so that the other answers mean something. */
  public boolean limited() {
    return limited;
  }

  /** Whether the store could not be asked, so that the call was not counted as its rules say. */
  public boolean degraded() {
    // A rejection may leave charges unasked, which is no failure.
    return degraded || (unanswered && !rejected);
  }

  /** Whether the call is rejected only because the store failed and its rule says deny. */
  public boolean unavailable() {
    return unavailable;
  }

  /** The rule that rejected the call, or else the one with the least remaining. */
  public Rule rule() {
    return Objects.requireNonNull(rule, "no rule limits this call");
  }

  public long limit() {
    return limit;
  }

  public long remaining() {
    return remaining;
  }

  /** When the whole quota is free again, in epoch seconds. */
  public long resetSeconds() {
    return Durations.secondsRoundedUp(resetAt);
  }

  public long retryAfterMillis() {
    return waitMillis;
  }

  /** Rounded up, and at least 1. */
  public long retryAfterSeconds() {
    return Math.max(1, Durations.secondsRoundedUp(waitMillis));
  }

  /** Whether {@link #complete} has anything to do. */
  public boolean needsOutcome() {
    return creditor != null && creditor.get() != null;
  }

  /**
   * Refunds, resets and frees as the rules say. Only the first call counts, on whichever thread.
   */
  public void complete(Outcome outcome) {
    Permits ledger = creditor == null ? null : creditor.getAndSet(null);
    if (ledger != null) {
      ledger.settle(this, outcome);
    }
  }

  /** The app may turn an inner rejection into what looks like a success, which must not reset. */
  public void noteRejectionInside() {
    rejectionInside = true;
  }

  void awaitOutcome(Permits ledger) {
    if (creditor == null) {
      creditor = new AtomicReference<>();
    }
    creditor.set(ledger);
  }

  /** Notes a call's first permit, which a {@link Shortcut} took. */
  void pass(Rule by, String underKey, Quota quota, long receipt, int left, long freeAt) {
    unbooked = quota;
    unbookedReceipt = receipt;
    report(by, underKey, quota.shownLimit(), 0);
    remaining = left;
    resetAt = freeAt;
  }

  void startCheckpoint() {
    if (unbooked != null) {
      // This checkpoint may reject the call, and must then give that permit back.
      charges.add(unbooked, key).grant(unbookedReceipt);
      unbooked = null;
    }
    charges.startBatch();
    firstNewPlace = places.size();
  }

  void claim(int match, boolean claimed) {
    if (!claimed) {
      unclaimed = unclaimed != null ? unclaimed : new BitSet();
      unclaimed.set(match);
    }
  }

  boolean claimed(int match) {
    return unclaimed == null || !unclaimed.get(match);
  }

  void add(Place place) {
    if (places.isEmpty()) {
      places = new ArrayList<>(2);
    }
    places.add(place);
  }

  List<Place> places() {
    return places;
  }

  boolean hasNewPlaces() {
    return places.size() > firstNewPlace;
  }

  List<Place> newPlaces() {
    return hasNewPlaces() ? places.subList(firstNewPlace, places.size()) : Collections.emptyList();
  }

  Rule ruleOf(Charge charge) {
    return matches.get(charge.group()).rule();
  }

  /** The key under the limit that is reported. */
  String key() {
    return key;
  }

  /**
   * Takes an enforced charge's answer into account: the slowest refusal wins, then the tightest.
   */
  void consider(@Nullable Rule charged, Charge charge) {
    unanswered |= !charge.answered();
    degraded |= charge.fellBack() || charge.denied();
    unavailable |= charge.denied();
    boolean tighter =
        charge.answered() && !rejected && (!limited || charge.remaining() < remaining);
    if (charge.refused() ? charge.waitMillis() > waitMillis : tighter) {
      report(charged, charge.key(), charge.quota().shownLimit(), charge.waitMillis());
      remaining = charge.remaining();
      resetAt = charge.resetAt();
    }
  }

  void refuse(Place place, long now) {
    report(place.rule, place.key, place.rule.concurrency(), PLACE_RETRY_MILLIS);
    remaining = 0;
    resetAt = now + PLACE_RETRY_MILLIS;
  }

  private void report(@Nullable Rule by, String underKey, long count, long wait) {
    rule = by;
    key = underKey;
    limited = true;
    limit = count;
    waitMillis = wait;
    rejected = wait > 0;
  }

  void clear() {
    charges.clear();
    places = Collections.emptyList();
    creditor = null;
    unbooked = null;
    talliedKey = null;
    talliedShadow = false;
    unclaimed = null;
    rejectionInside = false;
    rule = null;
    limited = false;
    rejected = false;
    degraded = false;
    unanswered = false;
    unavailable = false;
    waitMillis = 0;
  }
}
