package dev.weir.redis.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call of a script, queued at a {@link Master}. It ignores its result unless overridden. */
class QueuedCall {
  final Script script;
  final List<String> keys;
  final List<String> args;
  final long deadline;
  private final long timeoutNanos;

  /** Whether a cluster's ASK reply redirected the call here. */
  boolean asking;

  /** Whether Redis has answered NOSCRIPT. */
  boolean needsSource;

  volatile @Nullable Master node;

  QueuedCall(Script script, List<String> keys, List<String> args, long timeoutNanos) {
    this.script = script;
    this.keys = keys;
    this.args = args;
    this.timeoutNanos = timeoutNanos;
    this.deadline = System.nanoTime() + timeoutNanos;
  }

  void succeed(Object answer) {}

  void fail(String cause) {}

  /** Tells the master that the caller has timed out, and returns the cause. */
  final String timedOut() {
    Master last = node;
    return last == null ? "no reply from Redis" : last.missedDeadline(timeoutNanos);
  }
}
