package dev.weir.waiting;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.base.Clock;
import dev.weir.base.Threads;
import dev.weir.base.Wait;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Waits with no thread. When a wait may be over, the call goes on in its caller's executor. */
public final class Resumer implements Waiter, Runnable {
  /** It looks again this often, in case the call ahead could not wake it. */
  private static final long LOOK_NANOS = SECONDS.toNanos(1);

  /** 0 only while the call rests, so that of several wakes just one resumes it. */
  private final AtomicInteger wakes = new AtomicInteger(1);

  private final Executor executor;
  private final Clock clock;
  private final Runnable resumed;
  private @Nullable Future<?> timer;

  /** {@code resumed} is run for each resumption, and is to call {@link #drive} again. */
  public Resumer(Executor executor, Clock clock, Runnable resumed) {
    this.executor = executor;
    this.clock = clock;
    this.resumed = resumed;
  }

  /** Runs the step until it is done, which gives true, or until it rests in a wait. */
  public boolean drive(Predicate<Waiter> step) {
    while (true) {
      int seen = wakes.get();
      if (timer != null) {
        timer.cancel(false);
      }
      if (step.test(this)) {
        return true;
      }
      if (wakes.compareAndSet(seen, 0)) {
        return false;
      }
    }
  }

  @Override
  public boolean awaitAnswer(Wait answer) {
    long left = answer.nanosLeft(this);
    if (left > 0) {
      timer = clock.schedule(Math.min(left, LOOK_NANOS), this);
    }
    return left == 0;
  }

  @Override
  public boolean awaitTurn(Turn turn) {
    return awaitAnswer(turn);
  }

  /** Wakes it, from any thread. */
  @Override
  public void run() {
    if (wakes.getAndIncrement() == 0) {
      Handover handover = new Handover();
      try {
        executor.execute(handover);
      } catch (RuntimeException stoppingOrFull) {
        // The call must still end, or it would keep its turn.
        resumeApart();
      }
      handover.waking = null;
    }
  }

  private void resumeApart() {
    Threads.daemon("resumed-call", resumed).start();
  }

  /**
   * An executor may run its task in place, which would put the app on Redis's thread or the
   * timer's.
   */
  private final class Handover implements Runnable {
    @Nullable Thread waking = Thread.currentThread();

    @Override
    public void run() {
      if (Thread.currentThread().equals(waking)) {
        resumeApart();
      } else {
        resumed.run();
      }
    }
  }
}
