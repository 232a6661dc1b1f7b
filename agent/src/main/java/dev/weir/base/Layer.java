package dev.weir.base;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The health of one part of Weir: an ERROR at once, a summary every 30 s, and a line on recovery.
 *
 * <p>A layer that fails and recovers by turns writes at most a few lines in any 30 s.
 */
public final class Layer {
  private static final long SUMMARY_MILLIS = 30_000;
  private static final int ERRORS_PER_PERIOD = 3;
  private static final long NEVER = Long.MAX_VALUE;

  public final String name;
  private final Log log;
  private final Clock clock;
  private final AtomicLong failures = new AtomicLong();
  private final AtomicLong unreported = new AtomicLong();
  private final AtomicInteger errorsLeft = new AtomicInteger(ERRORS_PER_PERIOD);
  private final AtomicBoolean failing = new AtomicBoolean();
  private final AtomicBoolean announced = new AtomicBoolean();

  /**
   * Set by a thread that has too little stack or memory to report a failure, and reported at the
   * next tick. It is a field because writing one cannot fail, and a call can.
   */
  public volatile boolean failedUnheard;

  private volatile String cause = "";
  private volatile long clearsAt = NEVER;
  private volatile long periodStart;

  Layer(String name, Log log, Clock clock) {
    this.name = name;
    this.log = log;
    this.clock = clock;
    this.periodStart = clock.millis();
  }

  /** Records a failure. {@code cause} says what went wrong and what Weir does meanwhile. */
  public void failed(String cause) {
    failed(cause, null);
  }

  /** As {@link #failed(String)}, naming what was thrown. It is not kept, as it may pin an app. */
  public void failed(String cause, @Nullable Throwable thrown) {
    clearsAt = NEVER;
    record(cause, thrown);
  }

  /**
   * Records a failure of one call, which says nothing of the next. No other call may ever come, so
   * the layer also recovers after 30 s without another failure.
   */
  public void callFailed(String cause, @Nullable Throwable thrown) {
    clearsAt = clock.millis() + SUMMARY_MILLIS;
    record(cause, thrown);
  }

  private void record(String cause, @Nullable Throwable thrown) {
    this.cause = thrown == null ? cause : cause + ": " + thrown;
    failures.incrementAndGet();
    if (!failing.getAndSet(true) && errorsLeft.getAndDecrement() > 0) {
      periodStart = clock.millis();
      announced.set(true);
      log.error(problem());
      if (thrown != null) {
        log.debug(thrown);
      }
    } else {
      unreported.incrementAndGet();
    }
  }

  /** Records a success. Costs one volatile read while the layer is healthy. */
  public void recovered() {
    if (failing.get() && failing.getAndSet(false) && announced.getAndSet(false)) {
      log.info(name + ": recovered, after " + failures.get() + " failures since start");
    }
  }

  public boolean failing() {
    return failing.get();
  }

  /** Failures since start. */
  public long failures() {
    return failures.get();
  }

  String problem() {
    return name + ": " + cause;
  }

  void tick() {
    if (failedUnheard) {
      failedUnheard = false;
      callFailed("a call ran out of stack or memory, and may have passed unchecked", null);
    }
    long now = clock.millis();
    if (now >= clearsAt) {
      clearsAt = NEVER;
      recovered();
    }
    if (Math.abs(now - periodStart) < SUMMARY_MILLIS) {
      return;
    }
    periodStart = now;
    errorsLeft.set(ERRORS_PER_PERIOD);
    long count = unreported.getAndSet(0);
    if (count > 0) {
      boolean still = failing.get();
      announced.set(still);
      String summary = count + " more failures in the last 30 s" + (still ? "" : ", now over");
      log.error(name + ": " + summary + "; the latest: " + cause);
    }
  }
}
