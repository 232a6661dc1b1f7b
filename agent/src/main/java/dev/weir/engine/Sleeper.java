package dev.weir.engine;

import dev.weir.base.Carriers;
import dev.weir.base.Clock;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * How one waiting call passes its time.
 *
 * <p>A virtual thread that is pinned keeps its carrier while it sleeps. It waits on a monitor
 * instead, for which the JDK starts a spare carrier. Where other virtual threads still cannot run,
 * as when they fill the carriers waiting for this one's lock, it stops waiting.
 */
final class Sleeper {
  private static final long PINNED_LOOK_MILLIS = 50;

  private final Thread thread = Thread.currentThread();
  private final boolean pinned = Carriers.pinned();
  private final Object monitor = new Object();
  private final Clock clock;
  private boolean woken;
  private boolean gaveWay;

  Sleeper(Clock clock) {
    this.clock = clock;
  }

  /** Whether it stopped waiting so that other threads could run. */
  boolean gaveWay() {
    return gaveWay;
  }

  /** Lets this much time pass. False if the call must stop waiting. */
  boolean sleep(long millis) throws InterruptedException {
    if (!pinned) {
      clock.sleep(millis);
      return true;
    }
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
      if (!doze(1 + TimeUnit.NANOSECONDS.toMillis(left))) {
        return false;
      }
    }
    return true;
  }

  /** Waits for {@link #wake}, this long at most. False if the call must stop waiting. */
  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  boolean doze(long millis) throws InterruptedException {
    if (!pinned) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      return true;
    }
    gaveWay |= Carriers.starved();
    synchronized (monitor) {
      if (!gaveWay && !woken) {
        monitor.wait(Math.min(millis, PINNED_LOOK_MILLIS));
      }
      woken = false;
    }
    return !gaveWay;
  }

  void wake() {
    if (pinned) {
      synchronized (monitor) {
        woken = true;
        monitor.notifyAll();
      }
    } else {
      LockSupport.unpark(thread);
    }
  }
}
