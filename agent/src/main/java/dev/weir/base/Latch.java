package dev.weir.base;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * A four-byte lock for sections that never block. It is inherited, not held in a field, so that a
 * million keys do not need a million more objects.
 *
 * <p>A thread that has run out of stack can call nothing, not even {@link #unlock}. So a holder
 * that sees anything thrown writes {@link #FREE} to {@link #state} itself.
 */
public abstract class Latch {
  public static final int FREE = 0;
  private static final int HELD = 1;

  /** Nobody can lock it again, so whoever has a reference to it must look afresh. */
  public static final int RETIRED = 2;

  private static final AtomicIntegerFieldUpdater<Latch> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Latch.class, "state");
  private static final int TRIES_WITHOUT_PAUSE = 32;
  private static final int READS_WHILE_HELD = 1_000;

  /** About a second of pauses. Tries are counted, so that a pause of the JVM uses none of them. */
  private static final int MAX_TRIES = 4_000;

  public volatile int state;

  public final boolean tryLock() {
    return STATE.compareAndSet(this, FREE, HELD);
  }

  /** Tries for as long as a running holder needs to leave, and never pauses. */
  public final boolean tryLockSoon() {
    boolean locked = tryLock();
    for (int reads = 0; !locked && reads < READS_WHILE_HELD; reads++) {
      locked = state == FREE && tryLock();
    }
    return locked;
  }

  /** Throws IllegalStateException after about a second. */
  public final void lock() {
    for (int attempt = 0; !tryLock(); attempt++) {
      backOff(attempt);
    }
  }

  /** Quicker than writing to {@link #state}. If it throws, the latch is still held. */
  public final void unlock() {
    STATE.lazySet(this, FREE);
  }

  /**
   * Waits before try number {@code attempt}: at first not at all, as the holder is about to leave.
   * Throws IllegalStateException once it has waited about a second in all.
   */
  public static void backOff(int attempt) {
    if (attempt > MAX_TRIES) {
      throw new IllegalStateException("another thread has held a lock of Weir's for a second");
    }
    if (attempt > TRIES_WITHOUT_PAUSE && EventLoops.includeThisThread()) {
      long start = System.nanoTime();
      while (System.nanoTime() - start < attempt * 100L) {
        // An event loop never parks.
      }
    } else if (attempt > TRIES_WITHOUT_PAUSE) {
      // An interrupt would end every pause at once.
      boolean interrupted = Thread.interrupted();
      LockSupport.parkNanos(attempt * 100L);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
