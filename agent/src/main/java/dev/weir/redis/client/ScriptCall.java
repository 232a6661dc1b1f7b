package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.store.StoreException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The answer that a script call is about to get. Only the thread that called may await it. */
public final class ScriptCall extends QueuedCall {
  private static final long PAUSE_NANOS = MILLISECONDS.toNanos(10);

  private final Thread caller = Thread.currentThread();
  private final long start = System.nanoTime();
  private final Latencies latencies;
  private @Nullable Object value;
  private @Nullable String failure;
  private volatile boolean done;

  ScriptCall(
      Script script, List<String> keys, List<String> args, long timeoutNanos, Latencies latencies) {
    super(script, keys, args, timeoutNanos);
    this.latencies = latencies;
  }

  /**
   * Waits until the call's deadline for a Long, a String or a List of them. Nil is the empty list.
   *
   * @throws StoreException if there is no answer. The script may have run all the same
   */
  public Object await() {
    parkUntil(deadline);
    if (!done && System.nanoTime() - deadline > PAUSE_NANOS) {
      // Waking this late means that the JVM stood still, so the answer may be in the socket.
      parkUntil(System.nanoTime() + PAUSE_NANOS);
    }
    if (!done) {
      latencies.record(System.nanoTime() - start);
      throw new StoreException(timedOut());
    }
    if (value == null) {
      throw new StoreException(String.valueOf(failure));
    }
    latencies.record(System.nanoTime() - start);
    return value;
  }

  @Override
  void succeed(Object answer) {
    value = answer;
    finish();
  }

  @Override
  void fail(String cause) {
    failure = cause;
    finish();
  }

  private void finish() {
    done = true;
    if (!caller.equals(Thread.currentThread())) {
      LockSupport.unpark(caller);
    }
  }

  private void parkUntil(long time) {
    boolean interrupted = false;
    for (long left = time - System.nanoTime(); !done && left > 0; left = time - System.nanoTime()) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(this, left);
    }
    if (interrupted) {
      caller.interrupt();
    }
  }
}
