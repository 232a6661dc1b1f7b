package dev.weir.engine;

import dev.weir.base.Layer;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Pending;
import dev.weir.store.Store;
import org.jspecify.annotations.Nullable;

/** The engine's one way to the store: it takes a call's permits, and settles them when it ends. */
final class Permits {
  private static final String NOT_CORRECTED =
      "cannot read or correct a count, so it stays as it is";

  private final Store store;
  private final Tally tally;
  private final Layer health;

  Permits(Store store, Tally tally, Layer health) {
    this.store = store;
    this.tally = tally;
    this.health = health;
  }

  /** Asks for the permits. {@link #finish} must follow, once the result, if any, is waited for. */
  @Nullable Pending take(Charges charges) {
    return charges.size() == 0 ? null : Pending.take(store, charges);
  }

  /** Has the answers put in, and reports a failure that no {@code on-failure} has dealt with. */
  void finish(Charges charges, @Nullable Pending pending) {
    if (pending != null) {
      pending.finishOrFail(charges);
    }
    boolean counted = false;
    for (Charge charge : charges) {
      if (charge.answer().failure != null) {
        health.callFailed("cannot count, so calls go through unlimited", charge.answer().failure);
        return;
      }
      counted |= charge.answer().given() && !charge.quota.isConcurrency();
    }
    if (counted) {
      health.recovered();
    }
  }

  void peek(Charge charge) {
    try {
      store.peek(charge);
    } catch (Throwable e) {
      health.callFailed(NOT_CORRECTED, e);
    }
  }

  void clear(Charge charge) {
    try {
      store.clear(charge);
    } catch (Throwable e) {
      health.callFailed(NOT_CORRECTED, e);
    }
  }

  /**
   * The one ending of a call's charges: it refunds, keeps, resets and frees, as their rules say.
   * There is no outcome if a checkpoint has rejected the call, which then gets everything back.
   */
  void settle(Decision decision, @Nullable Outcome outcome) {
    for (Charges charges : decision.checkpoints()) {
      for (Charge charge : charges) {
        try {
          if (charge.release()) {
            settle(decision, charge, outcome);
          }
        } catch (Throwable e) {
          health.callFailed(NOT_CORRECTED, e);
        }
      }
    }
    if (outcome != null && !decision.rejected()) {
      tally.countEnding(decision, outcome);
    }
  }

  private void settle(Decision decision, Charge charge, @Nullable Outcome outcome) {
    if (outcome == null || charge.quota.isConcurrency()) {
      store.settle(charge, 0);
      return;
    }
    Rule rule = decision.ruleOf(charge);
    boolean counted =
        rule.countsByOutcome && (outcome == Outcome.UNKNOWN || rule.countWhen.matches(outcome));
    long cost = rule.countsByOutcome && !counted ? 0 : charge.amount;
    if (!counted && !decision.rejectionInside && rule.resetWhen.matches(outcome)) {
      store.clear(charge);
    } else if (cost != charge.amount || charge.terms.pending()) {
      store.settle(charge, cost);
    }
  }
}
