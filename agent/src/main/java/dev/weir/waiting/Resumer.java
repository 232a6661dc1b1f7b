package dev.weir.waiting;

import dev.weir.base.Clock;
import dev.weir.base.Layer;
import dev.weir.base.Threads;
import dev.weir.base.Wait;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Waits with no thread. When a wait may be over, the call goes on in its caller's executor. */
public final class Resumer implements Waiter, Runnable {
  /** It looks again this often, in case a wake was lost or the call has ended. */
  private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final AtomicIntegerFieldUpdater<Resumer> WAKES =
      AtomicIntegerFieldUpdater.newUpdater(Resumer.class, "wakes");

  /** For the calls that their own executors cannot take. */
  private static final Executor SPARE = Threads.pool("resumed-call", 4);

  private final Executor executor;
  private final Clock clock;
  private final Layer health;
  private final Predicate<Waiter> step;
  private final Runnable done;
  private @Nullable Future<?> timer;

  /** Wakes since the call last rested. The one that finds 0 resumes it. */
  private volatile int wakes = 1;

  /** {@code step} tells whether it is done. If that is after a rest, {@code done} follows. */
  public Resumer(
      Executor executor, Clock clock, Layer health, Predicate<Waiter> step, Runnable done) {
    this.executor = executor;
    this.clock = clock;
    this.health = health;
    this.step = step;
    this.done = done;
  }

  /** Runs the step until it is done, which gives true, or until it rests in a wait. */
  public boolean drive() {
    for (int seen = wakes; ; seen = wakes) {
      if (timer != null) {
        timer.cancel(false);
      }
      if (step.test(this)) {
        return true;
      } else if (WAKES.compareAndSet(this, seen, 0)) {
        return false;
      }
    }
  }

  @Override
  public boolean await(Wait wait) {
    long left = wait.nanosLeft(this);
    if (left > 0) {
      timer = clock.schedule(Math.min(left, LOOK_NANOS), this);
    }
    return left == 0;
  }

  /** Wakes it, from any thread. */
  @Override
  public void run() {
    if (WAKES.getAndIncrement(this) == 0) {
      try {
        new Handover().start();
      } catch (Error outOfStackOrMemory) {
        // The timer will try again.
        wakes = 0;
      }
    }
  }

  private void resume() {
    try {
      if (!drive()) {
        return;
      }
    } catch (Throwable e) {
      health.callFailed("a call that had to wait passes unchecked", e);
    }
    done.run();
  }

  private final class Handover implements Runnable {
    private @Nullable Thread waking = Thread.currentThread();

    void start() {
      try {
        executor.execute(this);
      } catch (RuntimeException stoppingOrFull) {
        SPARE.execute(Resumer.this::resume);
        health.callFailed("a call that had to wait goes on in a thread of Weir's", stoppingOrFull);
      }
      waking = null;
    }

    @Override
    public void run() {
      // An executor that runs its task in place would put the app on Redis's thread or the timer's.
      if (Thread.currentThread().equals(waking)) {
        SPARE.execute(Resumer.this::resume);
      } else {
        resume();
      }
    }
  }
}
