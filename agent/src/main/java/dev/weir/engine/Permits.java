package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.rule.Binding;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Store;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The one path to the store and the calls in flight: takes a call's permits, and settles them. */
final class Permits {
  // Constants, as a method reference that is first linked on a full stack can fail for good.
  private static final BiConsumer<Store, Charge> PEEK = Store::peek;
  private static final BiConsumer<Store, Charge> CLEAR = Store::clear;
  private static final BiConsumer<Store, Charge> KEEP = Store::keep;
  private static final BiConsumer<Store, Charge> GIVE_BACK = Store::giveBack;

  private final Store store;
  private final InFlight inFlight = new InFlight();
  private final Tally tally;
  private final Layer health;

  Permits(Store store, Tally tally, Health health) {
    this.tally = tally;
    this.store = store;
    this.health = health.layer("store");
  }

  /** Takes the places and permits of the call's latest checkpoint, all or none. */
  boolean take(Decision decision) {
    Charges charges = decision.charges;
    if (decision.hasNewPlaces() && !inFlight.enter(decision.newPlaces())) {
      return false;
    }
    if (charges.size() == charges.batchStart()) {
      return true;
    }
    try {
      boolean passes = store.take(charges);
      health.recovered();
      if (!passes && decision.hasNewPlaces()) {
        inFlight.leave(decision.newPlaces());
      }
      return passes;
    } catch (Throwable e) {
      charges.leaveUnanswered();
      health.callFailed("cannot count, so calls go through unlimited", e);
      return true;
    }
  }

  Map<List<String>, Integer> inFlight() {
    return inFlight.counts();
  }

  void sweep() {
    inFlight.sweep();
  }

  Shortcut shortcut(Binding binding, boolean byAddress, RuleOutcomes outcomes, Clock clock) {
    return new Shortcut(binding, byAddress, outcomes, store, clock, health);
  }

  void peek(Charge charge) {
    guarded(PEEK, charge);
  }

  void clear(Charge charge) {
    guarded(CLEAR, charge);
  }

  /** A call is charged by all its limits or by none, so a rejection undoes earlier checkpoints. */
  void undo(Decision decision) {
    inFlight.leave(decision.places());
    for (int i = 0; i < decision.charges.size(); i++) {
      if (decision.charges.get(i).release()) {
        giveBack(decision.charges.get(i));
      }
    }
  }

  /** Refunds and resets as the call's rules say, and frees its places. */
  void settle(Decision decision, Outcome outcome) {
    try {
      for (int i = 0; i < decision.charges.size(); i++) {
        Charge charge = decision.charges.get(i);
        if (charge.release()) {
          settle(decision, charge, outcome);
        }
      }
    } finally {
      inFlight.leave(decision.places());
    }
    tally.countEnding(decision, outcome);
  }

  private void settle(Decision decision, Charge charge, Outcome outcome) {
    Rule rule = decision.ruleOf(charge);
    boolean selective = !rule.countWhen().isEmpty();
    boolean counted =
        selective && (outcome == Outcome.UNKNOWN || rule.countWhen().matches(outcome));
    if (!counted && !decision.rejectionInside && rule.resetWhen().matches(outcome)) {
      clear(charge);
    } else if (selective && !counted) {
      giveBack(charge);
    } else if (charge.pending()) {
      guarded(KEEP, charge);
    }
  }

  private void giveBack(Charge charge) {
    guarded(GIVE_BACK, charge);
  }

  private void guarded(BiConsumer<Store, Charge> step, Charge charge) {
    try {
      step.accept(store, charge);
    } catch (Throwable e) {
      health.callFailed("cannot read or correct a count, so it stays as it is", e);
    }
  }
}
