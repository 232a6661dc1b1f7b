package dev.weir.redis.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a script, on its way through a {@link Master}. */
class QueuedCall {
  final Script script;
  final List<String> keys;
  final List<String> args;
  final long deadline;
  private final long timeoutNanos;

  /** Whether the call was sent here by an ASK. */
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

  /** Tells the node that a caller gave up on it, and returns the cause. */
  final String timedOut() {
    Master last = node;
    return last == null ? "no reply from Redis" : last.missedDeadline(timeoutNanos);
  }
}
