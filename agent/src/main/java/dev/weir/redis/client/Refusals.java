package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Whether one master still answers calls with an error that the usual probe cannot see, as under
 * too narrow an ACL. After such an error, a trial does what a count does, beside the refused key.
 */
final class Refusals {
  private static final Script TRIAL = Script.load("counters-probe");
  private static final long TRIAL_NANOS = SECONDS.toNanos(2);

  /** How long an error stands that no trial has met again. */
  private static final long UNEXPLAINED_NANOS = MINUTES.toNanos(1);

  private final String unusedEnding = ":probe-" + UUID.randomUUID();
  private volatile long refusedAt = Pipeline.IDLE;
  private volatile @Nullable String refusedKey;
  private volatile boolean trialRefused;

  void refused(QueuedCall call, long now) {
    trialRefused = call.script == TRIAL;
    if (!trialRefused && !call.keys.isEmpty()) {
      refusedKey = call.keys.get(0);
    }
    refusedAt = now;
  }

  /** A trial that works shows a cure only if the one before it failed. */
  void served(QueuedCall call) {
    if (call.script != TRIAL || trialRefused) {
      refusedAt = Pipeline.IDLE;
    }
  }

  boolean mayRecur(long now) {
    long since = refusedAt;
    return since != Pipeline.IDLE && now - since < UNEXPLAINED_NANOS;
  }

  /** The call to send with a probe, if there is an error to look into. */
  @Nullable QueuedCall trial(long now) {
    String key = refusedKey;
    if (key == null || !mayRecur(now)) {
      return null;
    }
    List<String> keys = Collections.singletonList(key + unusedEnding);
    return new QueuedCall(TRIAL, keys, Collections.emptyList(), TRIAL_NANOS);
  }
}
