package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.engine.Engine;
import dev.weir.limit.Algorithm;
import dev.weir.runtime.Rig;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.redis.jedis.Bucket4jJedis;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPoolConfig;

/**
 * A limiter that counts in Redis. Each peer has its object for every key made in advance, and a
 * connection for every thread.
 */
public enum RedisContender {
  WEIR_FIXED("Weir, fixed window"),
  WEIR_BUCKET("Weir, token bucket"),
  BUCKET4J("Bucket4j on Jedis"),
  /** Bucket4j's advice for a contended key: concurrent calls share a round trip. It stays exact. */
  BUCKET4J_BATCHING("Bucket4j on Jedis, batching"),
  REDISSON("Redisson");

  private static final String PATH = "/api/report";

  /** The time-out is about that of the peers, so that a cold JVM's first calls are counted. */
  private static final String RULES =
      """
      store: {type: redis, url: '%s', timeout: 2s}
      rules:
        - {uri: %s, limit: %d/%dms, algorithm: %s, by: ip}
      """;

  private final String title;

  RedisContender(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** What is to be limited, and where. */
  record Work(String url, List<String> keys, int limit, Duration window) {
    <T> Map<String, T> forEachKey(Function<String, T> limiter) {
      return keys.stream().collect(Collectors.toMap(key -> key, limiter));
    }
  }

  /** Sets it up. The answer gives each thread its way to ask whether a key may pass. */
  Supplier<Predicate<String>> open(Work work) throws IOException, InvalidRulesException {
    return switch (this) {
      case WEIR_FIXED -> weir(work, Algorithm.FIXED_WINDOW);
      case WEIR_BUCKET -> weir(work, Algorithm.TOKEN_BUCKET);
      case BUCKET4J, BUCKET4J_BATCHING -> bucket4j(work);
      case REDISSON -> redisson(work);
    };
  }

  private static Supplier<Predicate<String>> weir(Work work, Algorithm algorithm)
      throws IOException, InvalidRulesException {
    String rules =
        RULES.formatted(work.url(), PATH, work.limit(), work.window().toMillis(), algorithm);
    Engine engine = new Rig(Path.of(System.getProperty("java.io.tmpdir")), rules).engine();
    return () -> Request.caller(engine, PATH);
  }

  @SuppressWarnings("deprecation") // Bucket4j's manual uses JedisPool.
  private Supplier<Predicate<String>> bucket4j(Work work) {
    JedisPoolConfig pool = new JedisPoolConfig();
    pool.setMaxTotal(RedisLoad.THREADS);
    pool.setMaxIdle(RedisLoad.THREADS);
    RemoteBucketBuilder<byte[]> builder =
        Bucket4jJedis.casBasedBuilder(new JedisPool(pool, URI.create(work.url())))
            .expirationAfterWrite(
                ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(
                    Duration.ofSeconds(10)))
            .build()
            .builder();
    if (this == BUCKET4J_BATCHING) {
      builder.withOptimization(Optimizations.batching());
    }
    BucketConfiguration rate =
        BucketConfiguration.builder()
            .addLimit(
                limit -> limit.capacity(work.limit()).refillGreedy(work.limit(), work.window()))
            .build();
    Map<String, Bucket> buckets =
        work.forEachKey(key -> builder.build(key.getBytes(UTF_8), () -> rate));
    return () -> key -> requireNonNull(buckets.get(key)).tryConsume(1);
  }

  private static Supplier<Predicate<String>> redisson(Work work) {
    Config config = new Config();
    config.useSingleServer().setAddress(work.url());
    RedissonClient client = Redisson.create(config);
    Map<String, RRateLimiter> limiters = work.forEachKey(client::getRateLimiter);
    for (RRateLimiter limiter : limiters.values()) {
      limiter.trySetRate(RateType.OVERALL, work.limit(), work.window());
    }
    return () -> key -> requireNonNull(limiters.get(key)).tryAcquire();
  }
}
