package dev.weir.engine;

import dev.weir.base.Durations;
import dev.weir.limit.Quota;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Matches;
import dev.weir.store.Answer;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The verdict on a call so far, and the limit to tell its caller about. */
public final class Decision {
  /** For every call that no rule has matched. Never changed. */
  public static final Decision UNMATCHED = new Decision(new Matches());

  private static final Charges[] NO_CHECKPOINTS = {};

  /** The key under which the statistics have counted this call as allowed. */
  @Nullable String talliedKey;

  /** Whether the statistics have counted it as one that a rule in shadow would reject. */
  boolean talliedShadow;

  /** Whether Weir has rejected a method inside this call, whose outcome then resets nothing. */
  boolean rejectionInside;

  /** Whether it ended while it waited. The log and the statistics then leave it out. */
  boolean abandoned;

  /** While the entry is checked: a rule that matched there, but is checked at the handler. */
  @Nullable Rule awaited;

  /** Null until a rule must hear how the call ends. */
  @Nullable Unsettled unsettled;

  /** Empty unless a rule asks for the IETF's headers, which tell of every limit. */
  List<LimitInForce> limitsInForce = Collections.emptyList();

  private final Matches matches;

  /** The charges of each checkpoint so far, the latest last. */
  private Charges[] checkpoints = NO_CHECKPOINTS;

  /** The matches that asked nothing of the call. Null until there is one, which is rare. */
  private @Nullable BitSet skipped;

  /** Set while the call's only permit has no {@link Charge}, as most calls never need one. */
  private @Nullable Quota shortcutQuota;

  private long shortcutReceipt;

  private @Nullable Rule rule;
  private String key = "";
  private boolean limited;
  private boolean rejected;
  private boolean degraded;
  private boolean unanswered;
  private boolean unavailable;
  private boolean bodyTooLarge;
  private boolean held;

  /** Why no wait would let the call pass, where that is so. */
  private @Nullable String hopeless;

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

  /** Whether the request is rejected because its body is over {@code identity.max-body}. */
  public boolean bodyTooLarge() {
    return bodyTooLarge;
  }

  /** Whether the call is rejected because its partner has asked for a pause. */
  public boolean held() {
    return held;
  }

  /** Whether a count stands behind {@link #limit} and {@link #remaining}. */
  public boolean hasFigures() {
    return limited && !unavailable && !bodyTooLarge;
  }

  /** False for a rejection that no wait would cure. */
  public boolean worthRetrying() {
    return hopeless == null;
  }

  /** What a rejected caller is told. */
  public String message() {
    return hopeless != null ? hopeless : rule().message();
  }

  public List<LimitInForce> limitsInForce() {
    return limitsInForce;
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
    return unsettled != null && unsettled.permits.get() != null;
  }

  /** Settles the charges as their rules say. Only the first call counts, on any thread. */
  public void complete(Outcome outcome) {
    if (unsettled != null) {
      unsettled.complete(this, outcome);
    }
  }

  void awaitOutcome(Permits permits) {
    if (unsettled == null) {
      unsettled = new Unsettled();
    }
    unsettled.permits.set(permits);
  }

  /** Rejects a call that has ended while it waited, and so must not run. No rule has refused it. */
  void abandon() {
    report(matches.get(matches.size() - 1).rule, key, 0, 1);
    abandoned = true;
  }

  /** Rejects a call for which an overloaded app has no room. */
  void turnAway(Rule by, String underKey, int callsAtOnce, long retryMillis) {
    // So that a permit which the shortcut took is refunded too.
    startCheckpoint();
    report(by, underKey, callsAtOnce, retryMillis);
  }

  void refuseBody(Rule by, String underKey, String most) {
    report(by, underKey, 0, 1);
    bodyTooLarge = true;
    hopeless = "The request's body is larger than the limit of " + most;
  }

  /** Notes a call's first permit, which a {@link Shortcut} took. */
  void pass(Rule by, String underKey, Quota quota, long receipt, long left, long freeAt) {
    shortcutQuota = quota;
    shortcutReceipt = receipt;
    report(by, underKey, quota.shownLimit(), 0);
    remaining = left;
    resetAt = freeAt;
  }

  /** Notes that a {@link Shortcut} has refused a call's first permit. */
  void refuse(Rule by, String underKey, Quota quota, long wait, long freeAt) {
    report(by, underKey, quota.shownLimit(), wait);
    resetAt = freeAt;
  }

  void startCheckpoint() {
    if (shortcutQuota != null) {
      // This checkpoint may reject the call, and must then refund that permit.
      Charge first = Charge.of(shortcutQuota, key);
      first.answer(Answer.fits(1, shortcutReceipt, remaining, resetAt, 0));
      shortcutQuota = null;
      startCheckpoint();
      charges().add(first);
    }
    Charges[] more = Arrays.copyOf(checkpoints, checkpoints.length + 1);
    more[checkpoints.length] = new Charges(checkpoints.length == 0 ? null : checkpoints[0]);
    checkpoints = more;
  }

  Charges[] checkpoints() {
    return checkpoints;
  }

  /** Those of the latest checkpoint. */
  Charges charges() {
    return checkpoints[checkpoints.length - 1];
  }

  void skip(int match) {
    skipped = skipped != null ? skipped : new BitSet();
    skipped.set(match);
  }

  boolean skipped(int match) {
    return skipped != null && skipped.get(match);
  }

  Rule ruleOf(Charge charge) {
    return matches.get(charge.terms.group).rule;
  }

  /** The key under the limit that is reported. */
  String key() {
    return key;
  }

  /** Weighs an enforced charge: the longest refusal is reported, or else the least left. */
  void consider(@Nullable Rule charged, Charge charge) {
    Answer answer = charge.answer();
    unanswered |= !answer.given();
    degraded |= answer.fellBack() || answer.denied();
    unavailable |= answer.denied();
    boolean slower = answer.waitMillis > waitMillis;
    boolean tighter = answer.given() && !rejected && (!limited || answer.remaining < remaining);
    boolean worse = answer.refused() ? slower : tighter;
    boolean heard = isHeard(charge, worse);
    boolean tooCostly = answer.refused() && !answer.denied() && charge.neverFits();
    if (hopeless == null && (heard || tooCostly)) {
      report(charged, charge.key, charge.quota.shownLimit(), answer.waitMillis);
      held = charge.quota.isHold() && !answer.denied();
      remaining = answer.remaining;
      resetAt = answer.resetAt;
      if (tooCostly) {
        hopeless =
            "This call costs more than the "
                + charge.quota.capacity
                + " that its limit allows, so it can never pass";
      }
    }
  }

  /** A caller hears of concurrency or a hold only when it is refused for it. */
  private static boolean isHeard(Charge charge, boolean worse) {
    if (charge.quota.isConcurrency()) {
      return charge.answer().refused();
    }
    return worse && (charge.answer().refused() || !charge.quota.isHold());
  }

  private void report(@Nullable Rule by, String underKey, long count, long wait) {
    rule = by;
    key = underKey;
    limited = true;
    limit = count;
    waitMillis = wait;
    rejected = wait > 0;
  }
}
