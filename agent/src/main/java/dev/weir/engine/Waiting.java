package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.store.Charge;
import dev.weir.store.Charges;

/** Lets a call block for its permits, as far as the rules that refuse it allow. */
final class Waiting {
  /** Nothing says when a call in flight will end, so a place is asked for again this often. */
  private static final long PLACE_POLL_MILLIS = 5;

  private final WaitingLines lines = new WaitingLines();
  private final Permits ledger;
  private final Clock clock;
  private final Layer health;

  Waiting(Permits ledger, Clock clock, Health health) {
    this.health = health.layer("wait");
    this.ledger = ledger;
    this.clock = clock;
  }

  /**
   * As {@link Permits#take}, leaving the last answers in the decision. An interrupt ends the wait.
   */
  void take(Decision decision, String line, long maxMillis) {
    Sleeper sleeper = new Sleeper(clock);
    try {
      lines.queue(
          line, maxMillis, sleeper, left -> tryFor(decision, sleeper, maxMillis - left, left));
    } catch (InterruptedException e) {
      ledger.take(decision);
      Thread.currentThread().interrupt();
    }
    if (sleeper.gaveWay()) {
      health.callFailed(
          "calls that wait inside synchronized are rejected early, as they keep every other virtual"
              + " thread from running; wait outside the lock, or use Java 24 or later",
          null);
    }
  }

  void sweep() {
    lines.sweep();
  }

  private void tryFor(Decision decision, Sleeper sleeper, long queued, long left)
      throws InterruptedException {
    long slept = 0;
    while (!ledger.take(decision)) {
      long pause = pause(decision, queued + slept);
      if (slept + pause > left || pause == 0 || !sleeper.sleep(pause)) {
        return;
      }
      slept += pause;
      // Each try may wait for the store as long as a first one.
      decision.charges.addWaited(-decision.charges.waitedNanos());
    }
  }

  /** How long until another try can pass, or 0 if a refusing rule would not wait that long. */
  private static long pause(Decision decision, long waited) {
    long pause = 0;
    long patience = Long.MAX_VALUE;
    for (Place place : decision.newPlaces()) {
      if (place.refused && !place.rule.shadow()) {
        pause = PLACE_POLL_MILLIS;
        patience = Math.min(patience, place.rule.waitMillis());
      }
    }
    Charges charges = decision.charges;
    for (int i = charges.batchStart(); i < charges.size(); i++) {
      Charge charge = charges.get(i);
      if (charge.refused() && !charge.shadow()) {
        pause = Math.max(pause, charge.waitMillis());
        patience = Math.min(patience, decision.ruleOf(charge).waitMillis());
      }
    }
    return waited + pause > patience ? 0 : pause;
  }
}
