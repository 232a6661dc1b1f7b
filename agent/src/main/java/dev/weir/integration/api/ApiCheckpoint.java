package dev.weir.integration.api;

import dev.weir.base.EventLoops;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.limit.Quota;
import dev.weir.limit.Rate;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.source.KeyFormat;
import dev.weir.stats.Stats;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code dev.weir.api.RateLimiter}, which has checked its arguments. Apps keep old copies
 * of that jar, so these operations may grow in number and their answers in length, but never
 * change.
 *
 * <ul>
 *   <li>{@code attempt}, {@code count} and {@code reset} take a key and {limit, window in ms};
 *       {@code bucket} and {@code sliding} take a key and {burst, rate per second}. They answer the
 *       longs {allowed, remaining, wait in ms, degraded}.
 *   <li>The same five with " with cost" after their names take a third number, the cost. Their
 *       window may be -1 for a week, or -2 for a month. A refusal that no wait cures has a wait of
 *       0.
 *   <li>{@code stats} answers {type, allowed, rejected, active keys, {{key, allowed, rejected}…}}.
 *   <li>{@code active} answers true.
 * </ul>
 */
final class ApiCheckpoint {
  private static final String WITH_COST = " with cost";

  private static final String ON_EVENT_LOOP =
      "RateLimiter is called on an event loop, which must not wait. So calls are decided by the"
          + " store's last answer and counted there afterwards, and several JVMs may together pass a"
          + " limit by a few calls; call it on a thread that may block";

  final Layer health;

  private final Engine engine;
  private final Health warnings;
  private final ApiQuotas quotas = new ApiQuotas();

  ApiCheckpoint(Engine engine, Health health) {
    this.engine = engine;
    this.warnings = health;
    this.health = health.layer("api");
  }

  /** Returns the operation's answer. Only one that decides a call has a key and numbers. */
  Object call(String operation, @Nullable String key, double @Nullable [] numbers) {
    try {
      Object answer =
          key != null && numbers != null ? decide(operation, key, numbers) : report(operation);
      health.recovered();
      return answer;
    } catch (Throwable e) {
      health.callFailed("cannot answer RateLimiter's " + operation + ", so calls go through", e);
      return numbers != null ? answer(true, (long) numbers[0], 0, true) : stats("none", 0, 0, 0);
    }
  }

  private long[] decide(String operation, String rawKey, double[] numbers) {
    if (!operation.endsWith(WITH_COST)) {
      return decide(operation, rawKey, (long) numbers[0], numbers[1], 1);
    }
    String plain = operation.substring(0, operation.length() - WITH_COST.length());
    // Any cost above every limit is refused alike, and a larger one could overflow a sum.
    long cost = Math.min((long) numbers[2], Rate.MAX_COUNT + 1);
    return decide(plain, rawKey, (long) numbers[0], numbers[1], cost);
  }

  private long[] decide(
      String operation, String rawKey, long count, double windowOrRate, long cost) {
    Snapshot rules = engine.snapshot();
    Quota quota = quota(operation, count, windowOrRate, rules.config.timezone);
    String key = KeyFormat.bounded(rawKey);
    if (operation.equals("reset")) {
      engine.reset(quota, key);
    } else if (rules.enabled) {
      if (rules.config.store.type != StoreSettings.Type.MEMORY && EventLoops.includeThisThread()) {
        warnings.warn(ON_EVENT_LOOP, ON_EVENT_LOOP);
      }
      Decision decision =
          operation.equals("count")
              ? engine.peek(quota, key, cost)
              : engine.attempt(quota, key, cost);
      return answer(
          !decision.rejected(),
          decision.limited() ? decision.remaining() : count,
          decision.worthRetrying() ? decision.retryAfterMillis() : 0,
          decision.degraded());
    }
    return answer(true, count, 0, false);
  }

  private Quota quota(String operation, long count, double windowOrRate, ZoneId zone) {
    switch (operation) {
      case "attempt":
      case "count":
      case "reset":
        return quotas.fixedWindow(count, (long) windowOrRate, zone);
      case "bucket":
        return quotas.bucket(windowOrRate, count, zone);
      case "sliding":
        return quotas.slidingWindow(windowOrRate, count, zone);
      default:
        throw unknown();
    }
  }

  private Object report(String operation) {
    switch (operation) {
      case "active":
        return true;
      case "stats":
        Stats stats = engine.stats();
        Object[][] topKeys =
            stats.topKeys.stream()
                .map(top -> new Object[] {top.key, top.allowed, top.rejected})
                .toArray(Object[][]::new);
        return stats(
            stats.type, stats.totalAllowed, stats.totalRejected, stats.activeKeys, topKeys);
      default:
        throw unknown();
    }
  }

  private static UnsupportedOperationException unknown() {
    return new UnsupportedOperationException("weir-api is newer than this agent");
  }

  private static long[] answer(boolean allowed, long remaining, long wait, boolean degraded) {
    return new long[] {allowed ? 1 : 0, remaining, wait, degraded ? 1 : 0};
  }

  private static Object[] stats(
      String type, long allowed, long rejected, long activeKeys, Object[]... topKeys) {
    return new Object[] {type, allowed, rejected, activeKeys, topKeys};
  }
}
