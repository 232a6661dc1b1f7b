package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.engine.Resume;
import dev.weir.limit.Algorithm;
import dev.weir.rule.snapshot.Stage;
import dev.weir.runtime.Rig;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.AsyncBucketProxy;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.RemoteAsyncBucketBuilder;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.redis.jedis.Bucket4jJedis;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPoolConfig;

/**
 * A limiter that counts in Redis. Each peer has its object for every key made in advance. One that
 * blocks has a connection for every thread.
 */
public enum RedisContender {
  WEIR_FIXED("Weir, fixed window"),
  WEIR_BUCKET("Weir, token bucket"),
  BUCKET4J("Bucket4j on Jedis"),
  /** Bucket4j's advice for a contended key: concurrent calls share a round trip. It stays exact. */
  BUCKET4J_BATCHING("Bucket4j on Jedis, batching"),
  REDISSON("Redisson"),
  WEIR_FIXED_ASYNC("Weir, fixed window"),
  WEIR_BUCKET_ASYNC("Weir, token bucket"),
  BUCKET4J_ASYNC("Bucket4j on Lettuce"),
  /** Lettuce writes each command by itself, unless Netty is told to gather them. */
  BUCKET4J_ASYNC_GATHERING("Bucket4j on Lettuce, tuned");

  private static final String PATH = "/api/report";

  /** The time-out is about that of the peers, so that a cold JVM's first calls are counted. */
  private static final String RULES =
      """
      store: {type: redis, url: '%s', timeout: 2s}
      rules:
        - {uri: %s, limit: %d/%dms, algorithm: %s, by: ip}
      """;

  private static final ExpirationAfterWriteStrategy EXPIRY =
      ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(Duration.ofSeconds(10));

  /** So many commands at most share a write, which keeps Redis and Lettuce busy side by side. */
  private static final int FLUSH_AFTER = 64;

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

  RedisLoad.Callers open(Work work) throws IOException, InvalidRulesException {
    return switch (this) {
      case WEIR_FIXED -> blocking(engine(work, Algorithm.FIXED_WINDOW));
      case WEIR_BUCKET -> blocking(engine(work, Algorithm.TOKEN_BUCKET));
      case BUCKET4J, BUCKET4J_BATCHING -> bucket4jOnJedis(work);
      case REDISSON -> redisson(work);
      case WEIR_FIXED_ASYNC -> resuming(engine(work, Algorithm.FIXED_WINDOW));
      case WEIR_BUCKET_ASYNC -> resuming(engine(work, Algorithm.TOKEN_BUCKET));
      case BUCKET4J_ASYNC, BUCKET4J_ASYNC_GATHERING -> bucket4jOnLettuce(work);
    };
  }

  private static Engine engine(Work work, Algorithm algorithm)
      throws IOException, InvalidRulesException {
    String rules =
        RULES.formatted(work.url(), PATH, work.limit(), work.window().toMillis(), algorithm);
    return new Rig(Path.of(System.getProperty("java.io.tmpdir")), rules).engine();
  }

  private static BlockingCallers blocking(Engine engine) {
    return new BlockingCallers(() -> Request.caller(engine, PATH));
  }

  /** Each call begins on one of Netty's event loops and is resumed there, as on a server. */
  private static AsyncCallers resuming(Engine engine) {
    Executor loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()).next();
    return new AsyncCallers(
        loop,
        key -> {
          CompletableFuture<Boolean> passes = new CompletableFuture<>();
          Consumer<Decision> decided =
              decision -> passes.complete(decision.limited() && !decision.rejected());
          Resume resume = new Resume(loop, decided);
          Decision atOnce = engine.check(new Request(PATH, key), Stage.ENTRY, null, resume);
          if (atOnce != null) {
            decided.accept(atOnce);
          }
          return passes;
        });
  }

  @SuppressWarnings("deprecation") // Bucket4j's manual uses JedisPool.
  private BlockingCallers bucket4jOnJedis(Work work) {
    JedisPoolConfig pool = new JedisPoolConfig();
    pool.setMaxTotal(BlockingCallers.THREADS);
    pool.setMaxIdle(BlockingCallers.THREADS);
    RemoteBucketBuilder<byte[]> builder =
        Bucket4jJedis.casBasedBuilder(new JedisPool(pool, URI.create(work.url())))
            .expirationAfterWrite(EXPIRY)
            .build()
            .builder();
    if (this == BUCKET4J_BATCHING) {
      builder.withOptimization(Optimizations.batching());
    }
    BucketConfiguration rate = rate(work);
    Map<String, Bucket> buckets =
        work.forEachKey(key -> builder.build(key.getBytes(UTF_8), () -> rate));
    return new BlockingCallers(() -> key -> requireNonNull(buckets.get(key)).tryConsume(1));
  }

  /** Its callers go on in Lettuce's own event loop, so no call is handed to another thread. */
  private AsyncCallers bucket4jOnLettuce(Work work) {
    ClientResources.Builder resources = ClientResources.builder();
    if (this == BUCKET4J_ASYNC_GATHERING) {
      resources.nettyCustomizer(
          new NettyCustomizer() {
            @Override
            public void afterChannelInitialized(Channel channel) {
              channel.pipeline().addFirst(new FlushConsolidationHandler(FLUSH_AFTER, true));
            }
          });
    }
    RemoteAsyncBucketBuilder<byte[]> builder =
        Bucket4jLettuce.casBasedBuilder(RedisClient.create(resources.build(), work.url()))
            .expirationAfterWrite(EXPIRY)
            .build()
            .asAsync()
            .builder();
    CompletableFuture<BucketConfiguration> rate = CompletableFuture.completedFuture(rate(work));
    Map<String, AsyncBucketProxy> buckets =
        work.forEachKey(key -> builder.build(key.getBytes(UTF_8), () -> rate));
    return new AsyncCallers(Runnable::run, key -> requireNonNull(buckets.get(key)).tryConsume(1));
  }

  private static BucketConfiguration rate(Work work) {
    return BucketConfiguration.builder()
        .addLimit(limit -> limit.capacity(work.limit()).refillGreedy(work.limit(), work.window()))
        .build();
  }

  private static BlockingCallers redisson(Work work) {
    Config config = new Config();
    config.useSingleServer().setAddress(work.url());
    RedissonClient client = Redisson.create(config);
    Map<String, RRateLimiter> limiters = work.forEachKey(client::getRateLimiter);
    for (RRateLimiter limiter : limiters.values()) {
      limiter.trySetRate(RateType.OVERALL, work.limit(), work.window());
    }
    return new BlockingCallers(() -> key -> requireNonNull(limiters.get(key)).tryAcquire());
  }
}
