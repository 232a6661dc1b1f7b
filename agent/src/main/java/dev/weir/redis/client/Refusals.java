package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tracks whether a master still answers scripts with errors, as under too narrow an ACL, so that
 * the alarm is not cleared too soon. The usual probe cannot see such errors. So after one, a trial
 * script runs the commands of a count on an unused key in the same slot.
 */
final class Refusals {
  private static final Script TRIAL = Script.load("counters-probe");
  private static final long TRIAL_NANOS = SECONDS.toNanos(2);

  /** How long an error is expected to recur, if no trial has repeated it. */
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

  /** Clears the error. A trial that works proves a cure only if the trial before it failed. */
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
