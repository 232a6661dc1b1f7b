package dev.weir.waiting;

import dev.weir.base.Wait;

/** The way that one call waits. */
public interface Waiter {
  /** A wait for the call's turn. Unlike one for a store, it can be long, and so can be given up. */
  interface Turn extends Wait {
    void cutShort();
  }

  /** Tells whether the wait is over. If not, the caller must return, and is run again later. */
  boolean await(Wait wait);
}
