package dev.weir.bench;

import com.alibaba.csp.sentinel.SphO;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.github.benmanes.caffeine.cache.CacheLoader;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.engine.Engine;
import dev.weir.limit.Algorithm;
import dev.weir.runtime.Rig;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A limiter that counts on this machine. */
public enum Contender {
  WEIR_FIXED,
  WEIR_BUCKET,
  WEIR_SLIDING,
  /** A ban takes the general way through the engine. */
  WEIR_BAN,
  BUCKET4J,
  RESILIENCE4J,
  SENTINEL,
  GUAVA,
  BARE_MAP;

  private static final String PATH = "/api/report";
  private static final String RULES =
      """
      store: {type: memory, max-memory: 1GB}
      rules:
        - {uri: %s, limit: %d/%dms, algorithm: %s, by: ip%s}
      """;

  /** Sets it up. The answer gives each thread its way to ask whether a key may pass. */
  Supplier<Predicate<String>> open(Path folder, int limit, Duration window)
      throws IOException, InvalidRulesException {
    return switch (this) {
      case WEIR_FIXED, WEIR_BUCKET, WEIR_SLIDING, WEIR_BAN -> weir(folder, limit, window);
      case BUCKET4J -> shared(bucket4j(limit, window));
      case RESILIENCE4J -> shared(resilience4j(limit, window));
      case SENTINEL -> shared(sentinel(folder, (double) limit / window.toSeconds()));
      case GUAVA -> shared(guava((double) limit / window.toSeconds()));
      case BARE_MAP -> shared(bareMap(limit, window.toMillis()));
    };
  }

  private Supplier<Predicate<String>> weir(Path folder, int limit, Duration window)
      throws IOException, InvalidRulesException {
    Algorithm algorithm =
        switch (this) {
          case WEIR_BUCKET -> Algorithm.TOKEN_BUCKET;
          case WEIR_SLIDING -> Algorithm.SLIDING_WINDOW;
          default -> Algorithm.FIXED_WINDOW;
        };
    String rules =
        RULES.formatted(
            PATH, limit, window.toMillis(), algorithm, this == WEIR_BAN ? ", ban: 1h" : "");
    Engine engine = new Rig(folder, rules).engine();
    return () -> Request.caller(engine, PATH);
  }

  private static Predicate<String> bucket4j(int limit, Duration window) {
    Bandwidth rate = Bandwidth.builder().capacity(limit).refillGreedy(limit, window).build();
    LoadingCache<String, Bucket> buckets = cache(key -> Bucket.builder().addLimit(rate).build());
    return key -> buckets.get(key).tryConsume(1);
  }

  private static Predicate<String> resilience4j(int limit, Duration window) {
    RateLimiterConfig config =
        RateLimiterConfig.custom()
            .limitForPeriod(limit)
            .limitRefreshPeriod(window)
            .timeoutDuration(Duration.ZERO)
            .build();
    LoadingCache<String, RateLimiter> limiters = cache(key -> RateLimiter.of(key, config));
    return key -> limiters.get(key).acquirePermission();
  }

  /** Bounded and expiring, as Weir's store is, and as one with clients for keys has to be. */
  static <T> LoadingCache<String, T> cache(CacheLoader<String, T> loader) {
    return Caffeine.newBuilder()
        .maximumSize(2_000_000)
        .expireAfterAccess(Duration.ofHours(1))
        .build(loader);
  }

  /** One quota, whatever the key. */
  private static Predicate<String> sentinel(Path folder, double perSecond) {
    System.setProperty("csp.sentinel.log.dir", folder.toString());
    // It announces its log settings there, in the middle of the table.
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    FlowRuleManager.loadRules(List.of(new FlowRule(PATH).setCount(perSecond)));
    return key -> {
      boolean passes = SphO.entry(PATH);
      if (passes) {
        SphO.exit();
      }
      return passes;
    };
  }

  /** One quota, whatever the key. */
  private static Predicate<String> guava(double perSecond) {
    var limiter = com.google.common.util.concurrent.RateLimiter.create(perSecond);
    return key -> limiter.tryAcquire();
  }

  /** The least that any limiter does: a look-up, a clock and one atomic write. It is unbounded. */
  private static Predicate<String> bareMap(int limit, long windowMillis) {
    Map<String, AtomicLong> counts = new ConcurrentHashMap<>();
    return key -> {
      AtomicLong count = counts.get(key);
      count = count != null ? count : counts.computeIfAbsent(key, absent -> new AtomicLong());
      long start = (System.currentTimeMillis() / windowMillis) << Integer.SIZE;
      // The low half is the count, also where another thread has begun the next window.
      return (int) count.updateAndGet(last -> Math.max(last, start) + 1) <= limit;
    };
  }

  private static Supplier<Predicate<String>> shared(Predicate<String> limiter) {
    return () -> limiter;
  }
}
