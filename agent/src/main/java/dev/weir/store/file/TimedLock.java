package dev.weir.store.file;

import dev.weir.base.Latch;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread at a time do work that may block. Unlike a monitor it is awaited with a deadline
 * and pins no virtual thread. Unlike the JDK's locks it is given up without a call, which could
 * overflow the stack.
 */
final class TimedLock extends Latch {
  /** A waiter looks again this often, in case the thread before it could not wake it. */
  private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Queue<Thread> waiting = new ConcurrentLinkedQueue<>();

  /** Returns the work's result, or null if its turn had not come by that {@code nanoTime}. */
  <T> @Nullable T take(long deadline, Supplier<T> work) {
    boolean interrupted = false;
    boolean mine = false;
    try {
      for (mine = tryLock(); !mine; mine = tryLock()) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          return null;
        }
        interrupted |= Thread.interrupted();
        pause(Math.min(left, LOOK_NANOS));
      }
      return work.get();
    } finally {
      if (mine) {
        state = FREE;
        LockSupport.unpark(waiting.peek());
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void pause(long nanos) {
    try {
      waiting.add(Thread.currentThread());
      if (state != FREE) {
        LockSupport.parkNanos(nanos);
      }
    } finally {
      waiting.remove(Thread.currentThread());
    }
  }
}
