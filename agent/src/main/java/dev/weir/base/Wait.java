package dev.weir.base;

import java.util.concurrent.locks.LockSupport;

/** Something that ends by a deadline, and that a caller can wait for with a thread or without. */
public interface Wait {
  /**
   * How long to wait before asking again, or 0 if it is over. If it may be over sooner, {@code
   * wake} is run, on any thread.
   */
  long nanosLeft(Runnable wake);

  /** Parks this thread until it is over. An interrupt does not end the wait, and stays set. */
  default void block() {
    Thread caller = Thread.currentThread();
    // Not a lambda, as one that is first linked on a full stack can fail for good.
    Runnable wake =
        new Runnable() {
          @Override
          public void run() {
            LockSupport.unpark(caller);
          }
        };
    boolean interrupted = false;
    for (long left = nanosLeft(wake); left > 0; left = nanosLeft(wake)) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(this, left);
    }
    if (interrupted) {
      caller.interrupt();
    }
  }
}
