package dev.weir.waiting;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.base.Carriers;
import dev.weir.base.Clock;
import dev.weir.base.Layer;
import dev.weir.base.Wait;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits on the call's own thread. An interrupt cuts a turn short, and stays set.
 *
 * <p>A virtual thread that is pinned keeps its carrier while it sleeps. It waits on a monitor
 * instead, for which the JDK starts a spare carrier. Where other virtual threads still cannot run,
 * as when they fill the carriers waiting for this one's lock, it stops waiting.
 */
public final class Sleeper implements Waiter, Runnable {
  /** It looks again this often, in case the call ahead could not wake it. */
  private static final long LOOK_NANOS = MILLISECONDS.toNanos(100);

  private static final long PINNED_LOOK_NANOS = MILLISECONDS.toNanos(50);

  private final Thread thread = Thread.currentThread();
  private final Clock clock;
  private final Layer health;
  private volatile boolean pinned;
  private boolean woken;

  public Sleeper(Clock clock, Layer health) {
    this.clock = clock;
    this.health = health;
  }

  @Override
  public boolean await(Wait wait) {
    if (!(wait instanceof Turn)) {
      wait.block();
      return true;
    }
    Turn turn = (Turn) wait;
    pinned = Carriers.pinned();
    for (long left = turn.nanosLeft(this); left > 0; left = turn.nanosLeft(this)) {
      if (thread.isInterrupted()) {
        turn.cutShort();
      } else if (!pinned) {
        clock.park(Math.min(left, LOOK_NANOS));
      } else if (Carriers.starved()) {
        turn.cutShort();
        health.callFailed(
            "calls that wait inside synchronized are rejected early, as they keep every other virtual"
                + " thread from running; wait outside the lock, or use Java 24 or later",
            null);
      } else {
        waitOnMonitor(Math.min(left, PINNED_LOOK_NANOS));
      }
    }
    return true;
  }

  private synchronized void waitOnMonitor(long nanos) {
    try {
      if (!woken) {
        NANOSECONDS.timedWait(this, nanos);
      }
    } catch (InterruptedException e) {
      thread.interrupt();
    }
    woken = false;
  }

  /** Wakes it. */
  @Override
  public void run() {
    if (pinned) {
      synchronized (this) {
        woken = true;
        notifyAll();
      }
    } else {
      LockSupport.unpark(thread);
    }
  }
}
