package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.limit.Quota;
import dev.weir.rejections.Blocked;
import dev.weir.rejections.RecentRejections;
import dev.weir.rejections.Repeats;
import dev.weir.rule.Rule;
import dev.weir.stats.RuleOutcomes;
import dev.weir.store.Charge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a checkpoint's answers: into the decision, into each rule's counts, and to the listener.
 *
 * <p>It has no lambda, as one that is first linked on a full stack can fail for good.
 */
final class Verdicts {
  private static final String NOT_RECORDED = "a rejection was not recorded";

  private final RecentRejections recent = new RecentRejections();
  private final Tally tally;
  private final Clock clock;
  private final Layer listenerHealth;
  private volatile @Nullable Consumer<Blocked> listener;

  Verdicts(Tally tally, Clock clock, Health health) {
    this.tally = tally;
    this.clock = clock;
    this.listenerHealth = health.layer("rejection listener");
  }

  void onBlocked(Consumer<Blocked> next) {
    listener = next;
  }

  /** Reads the answers to the call's matches from index {@code first} on. */
  void read(Call call, int first, Decision decision) {
    for (Charge charge : decision.charges()) {
      if (!charge.terms.shadow) {
        decision.consider(decision.ruleOf(charge), charge);
      }
    }
    if (asksForEveryLimit(call)) {
      decision.limitsInForce = LimitInForce.of(decision, clock.millis());
    }
    boolean refused = false;
    for (int match = first; match < call.matches.size(); match++) {
      refused |= !decision.skipped(match) && count(call, match, decision);
    }
    if (refused && listener != null) {
      try {
        announce(call, first, decision);
      } catch (Throwable e) {
        listenerHealth.failed(NOT_RECORDED, e);
      }
    }
  }

  /** Reads the answer to a charge that belongs to no rule. */
  void read(Charge charge, Decision decision) {
    decision.consider(null, charge);
    if (charge.answer().refused() && !charge.answer().denied()) {
      try {
        announce(Collections.singletonList(new Blocked(clock.millis(), charge)));
      } catch (Throwable e) {
        listenerHealth.failed(NOT_RECORDED, e);
      }
    }
  }

  private static boolean asksForEveryLimit(Call call) {
    for (int i = 0; i < call.matches.size(); i++) {
      if (call.matches.get(i).rule.response.ietfHeaders()) {
        return true;
      }
    }
    return false;
  }

  /** For a rejection that no count has made. */
  void announceUncounted(Call call, Rule rule, Blocked.Reason reason, String key) {
    try {
      if (listener != null) {
        announce(
            Collections.singletonList(
                new Blocked(clock.millis(), rule.id(), reason, key).by(call)));
      }
    } catch (Throwable e) {
      listenerHealth.failed(NOT_RECORDED, e);
    }
  }

  /** The count of this caller's rejections in this second, if the listener keeps one. */
  @Nullable Repeats repeatsOf(Call call, Quota quota, String key, long now) {
    try {
      return recent.find(call, quota, key, now);
    } catch (Throwable reportedIfItIsRejected) {
      return null;
    }
  }

  /** For a rejection that a {@link Shortcut} has made. */
  void announceOverLimit(
      Call call, Quota quota, String tierMark, long now, @Nullable Repeats known) {
    try {
      Decision decision = call.decisionSoFar();
      long wait = decision.retryAfterMillis();
      boolean counted =
          known != null && known.covers(Blocked.Reason.RATE, 1, now + wait) && known.addOne();
      if (!counted && listener != null) {
        announceAlone(new Blocked(now, quota, tierMark, decision.key(), wait).by(call), quota);
      }
    } catch (Throwable e) {
      listenerHealth.failed(NOT_RECORDED, e);
    }
  }

  /** Has each caller's next rejection announced, even if it repeats an earlier one. */
  void forgetRepeats() {
    recent.forget();
  }

  void forgetRepeats(Set<String> keys) {
    recent.forget(keys);
  }

  /** Counts a request that goes on from its entry towards a rule that is checked at the handler. */
  Decision noteAwaited(Decision decision) {
    if (decision.awaited != null && !decision.rejected()) {
      tally.of(decision.awaited).awaited.increment();
    }
    return decision;
  }

  /** Says whether the rule refused. */
  private boolean count(Call call, int match, Decision decision) {
    Rule rule = call.matches.get(match).rule;
    RuleOutcomes outcomes = tally.of(rule);
    boolean passes = !decision.rejected() && !rule.shadow;
    if (!passes && refusal(match, decision) != null) {
      (rule.shadow ? outcomes.shadow : outcomes.rejected).increment();
      if (rule.shadow) {
        tally.countShadow(decision);
      }
      return true;
    }
    if (decision.rejected()) {
      outcomes.undecided.increment();
    } else {
      (unanswered(match, decision) ? outcomes.failedOpen : outcomes.allowed).increment();
    }
    return false;
  }

  /** The match's refused place, or else its longest refusal, or null. */
  private static @Nullable Charge refusal(int match, Decision decision) {
    Charge refusal = null;
    for (Charge charge : decision.charges()) {
      if (charge.terms.group == match
          && charge.answer().refused()
          && (refusal == null
              || charge.quota.isConcurrency()
              || charge.answer().waitMillis > refusal.answer().waitMillis)) {
        refusal = charge;
      }
    }
    return refusal;
  }

  private static boolean unanswered(int match, Decision decision) {
    for (Charge charge : decision.charges()) {
      if (charge.terms.group == match && !charge.answer().given()) {
        return true;
      }
    }
    return false;
  }

  private void announce(Call call, int first, Decision decision) {
    long now = clock.millis();
    List<Charge> refusals = new ArrayList<>(1);
    for (int match = first; match < call.matches.size(); match++) {
      Charge charge = decision.skipped(match) ? null : refusal(match, decision);
      if (charge != null && !charge.answer().denied()) {
        refusals.add(charge);
      }
    }
    if (refusals.size() != 1) {
      List<Blocked> all = new ArrayList<>();
      for (Charge charge : refusals) {
        all.add(blocked(call, charge, now).among(all));
      }
      announce(all);
    } else if (!countsAsRepeat(call, refusals.get(0), now)) {
      announceAlone(blocked(call, refusals.get(0), now), refusals.get(0).quota);
    }
  }

  private static Blocked blocked(Call call, Charge charge, long now) {
    return new Blocked(now, charge).under(call.matches.get(charge.terms.group), charge).by(call);
  }

  private boolean countsAsRepeat(Call call, Charge charge, long now) {
    Repeats known = recent.find(call, charge.quota, charge.key, now);
    // Nobody knows when a place will come free, so its refusal has no wait to compare.
    long until = charge.quota.isConcurrency() ? 0 : now + charge.answer().waitMillis;
    return known != null
        && known.covers(Blocked.reasonOf(charge), charge.amount, until)
        && known.addOne();
  }

  private void announceAlone(Blocked rejection, Quota quota) {
    announce(Collections.singletonList(rejection));
    recent.remember(rejection, quota);
  }

  private void announce(List<Blocked> rejections) {
    Consumer<Blocked> current = listener;
    if (current != null) {
      for (Blocked rejection : rejections) {
        current.accept(rejection);
      }
      listenerHealth.recovered();
    }
  }
}
