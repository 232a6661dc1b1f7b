package dev.weir.waiting;

import dev.weir.base.Wait;

/**
 * The way that one call waits. Each method tells whether the wait is over. If it is not, the caller
 * must return, and is run again when it may be.
 */
public interface Waiter {
  /** For a store's answer, which comes soon or never, and so is not cut short. */
  boolean awaitAnswer(Wait answer);

  /** For the next try, which may be minutes away. */
  boolean awaitTurn(Turn turn);
}
