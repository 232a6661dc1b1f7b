package dev.weir.engine;

import dev.weir.store.Answer;
import dev.weir.store.Charge;
import dev.weir.store.Pending;
import dev.weir.waiting.TurnInLine;
import dev.weir.waiting.Waiter;
import org.jspecify.annotations.Nullable;

/**
 * A checkpoint's decision while it waits: for its turn, for a permit to come free, or for the
 * store. Blocking callers and event loops take the same steps here, and differ only in their {@link
 * Waiter}.
 */
final class Check {
  /** Nothing says when a call in flight will end, so a place is asked for again this often. */
  private static final long PLACE_POLL_MILLIS = 5;

  private final Permits permits;
  private final Call call;
  private final Decision decision;
  private final @Nullable TurnInLine turn;
  private @Nullable Pending pending;

  /** With no {@code turn} there is one try, whose answers are {@code pending}. */
  Check(Permits permits, Call call, @Nullable TurnInLine turn, @Nullable Pending pending) {
    this.permits = permits;
    this.call = call;
    this.decision = call.decisionOrNew();
    this.turn = turn;
    this.pending = pending;
  }

  /** Goes on until the charges have their last answers, which gives true, or until it must rest. */
  boolean proceed(Waiter waiter) {
    boolean resting = false;
    try {
      resting = !tryUntilAnswered(waiter);
      return !resting;
    } finally {
      if (turn != null && !resting) {
        turn.gone = true;
        turn.leave();
      }
    }
  }

  private boolean tryUntilAnswered(Waiter waiter) {
    do {
      if (turn != null && pending == null) {
        if (!call.isOver() && !waiter.await(turn)) {
          return false;
        } else if (call.isOver()) {
          decision.abandon();
          return true;
        }
        pending = permits.take(decision.charges());
      }
      if (pending != null && !isAnswered(pending, waiter)) {
        return false;
      }
      permits.finish(decision.charges(), pending);
      pending = null;
    } while (turn != null && !decision.charges().passes() && triesAgain(turn));
    return true;
  }

  private static boolean isAnswered(Pending answers, Waiter waiter) {
    try {
      return waiter.await(answers);
    } catch (Error outOfStackOrMemory) {
      // The charges then fail, and their on-failure decides.
      return true;
    }
  }

  /** It does if every rule that has refused would wait until all of them could pass. */
  private boolean triesAgain(TurnInLine waiting) {
    long pause = 0;
    long patience = Long.MAX_VALUE;
    for (Charge charge : decision.charges()) {
      if (charge.answer().refused() && !charge.terms.shadow) {
        long wait = charge.quota.isConcurrency() ? PLACE_POLL_MILLIS : charge.answer().waitMillis;
        pause = Math.max(pause, wait);
        patience = Math.min(patience, decision.ruleOf(charge).waitMillis);
      }
    }
    if (!waiting.tryAgainIn(pause, patience)) {
      return false;
    }
    decision.charges().answerAll(Answer.NONE);
    // Each try may wait for the store as long as a first one.
    decision.charges().waited(0);
    return true;
  }
}
