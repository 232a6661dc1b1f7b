package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.rule.Rule;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a checkpoint's answers: into the decision, into each rule's counts, and to the listener.
 *
 * <p>It has no lambda, as one that is first linked on a full stack fails for good.
 */
final class Verdicts {
  private static final String NOT_RECORDED = "a rejection was not recorded";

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
    Charges charges = decision.charges;
    if (decision.hasNewPlaces()) {
      refusePlaces(decision);
    }
    // With a place refused, the store was never asked.
    for (int i = decision.rejected() ? charges.size() : charges.batchStart();
        i < charges.size();
        i++) {
      if (!charges.get(i).shadow()) {
        decision.consider(decision.ruleOf(charges.get(i)), charges.get(i));
      }
    }
    boolean refused = false;
    for (int match = first; match < call.matches.size(); match++) {
      refused |= decision.claimed(match) && count(call, match, decision);
    }
    if (refused && listener != null) {
      try {
        announce(rejections(call, first, decision));
      } catch (Throwable e) {
        listenerHealth.failed(NOT_RECORDED, e);
      }
    }
  }

  /** Reads the answer to a charge that belongs to no rule. */
  void read(Charge charge, Decision decision) {
    decision.consider(null, charge);
    if (charge.refused() && !charge.denied()) {
      try {
        announce(Collections.singletonList(Blocked.of(clock.millis(), charge)));
      } catch (Throwable e) {
        listenerHealth.failed(NOT_RECORDED, e);
      }
    }
  }

  private void refusePlaces(Decision decision) {
    for (Place place : decision.newPlaces()) {
      if (place.refused && !place.rule.shadow()) {
        decision.refuse(place, clock.millis());
      }
    }
  }

  /** Says whether the rule refused. */
  private boolean count(Call call, int match, Decision decision) {
    Rule rule = call.matches.get(match).rule();
    RuleOutcomes outcomes = tally.of(rule);
    if (refusedPlace(rule, decision) != null || slowest(match, decision) != null) {
      (rule.shadow() ? outcomes.shadow : outcomes.rejected).increment();
      if (rule.shadow()) {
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

  /** The match's charge with the longest wait, or null if none has to wait. */
  private static @Nullable Charge slowest(int match, Decision decision) {
    Charge slowest = null;
    for (int i = decision.charges.batchStart(); i < decision.charges.size(); i++) {
      Charge charge = decision.charges.get(i);
      if (charge.group() == match
          && charge.waitMillis() > (slowest == null ? 0 : slowest.waitMillis())) {
        slowest = charge;
      }
    }
    return slowest;
  }

  private static boolean unanswered(int match, Decision decision) {
    for (int i = decision.charges.batchStart(); i < decision.charges.size(); i++) {
      if (decision.charges.get(i).group() == match && !decision.charges.get(i).answered()) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Place refusedPlace(Rule rule, Decision decision) {
    if (rule.concurrency() > 0) {
      for (Place place : decision.newPlaces()) {
        if (place.refused && place.rule.equals(rule)) {
          return place;
        }
      }
    }
    return null;
  }

  private List<Blocked> rejections(Call call, int first, Decision decision) {
    long now = clock.millis();
    List<Blocked> all = new ArrayList<>();
    for (int match = first; match < call.matches.size(); match++) {
      if (decision.claimed(match)) {
        Place place = refusedPlace(call.matches.get(match).rule(), decision);
        Charge charge = slowest(match, decision);
        if (place != null) {
          all.add(Blocked.of(now, place).by(call).among(all));
        } else if (charge != null && !charge.denied()) {
          all.add(Blocked.of(now, charge).by(call).among(all));
        }
      }
    }
    return all;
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
