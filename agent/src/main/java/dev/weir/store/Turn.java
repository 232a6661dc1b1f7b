package dev.weir.store;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread at a time do work that may block. Unlike a monitor it is awaited with a deadline,
 * and unlike the JDK's locks it is given up without a call, which could overflow the stack.
 */
final class Turn {
  /** A waiter looks again this often, in case the thread before it could not wake it. */
  private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Object gate = new Object();
  private boolean taken;

  /** Returns the work's result, or null if its turn had not come by that {@code nanoTime}. */
  <T> @Nullable T take(long deadline, Supplier<T> work) {
    boolean interrupted = false;
    boolean mine = false;
    try {
      synchronized (gate) {
        while (taken) {
          long left = deadline - System.nanoTime();
          if (left <= 0) {
            return null;
          }
          try {
            TimeUnit.NANOSECONDS.timedWait(gate, Math.min(left, LOOK_NANOS));
          } catch (InterruptedException e) {
            interrupted = true;
          }
        }
        taken = true;
        mine = true;
      }
      return work.get();
    } finally {
      if (mine) {
        synchronized (gate) {
          taken = false;
          gate.notify();
        }
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
