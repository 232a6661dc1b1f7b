package dev.weir.bench;

import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.time.Duration;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * The call of {@link WovenMethod}, behind a decorator of Resilience4j's that is made in advance.
 */
@State(Scope.Thread)
public class DecoratedMethod {
  private static final RateLimiterConfig LIMIT =
      RateLimiterConfig.custom()
          .limitForPeriod(1_000_000_000)
          .limitRefreshPeriod(Duration.ofSeconds(1))
          .timeoutDuration(Duration.ZERO)
          .build();

  /** Whether each value of the argument has a limiter of its own. */
  @Param("false")
  public boolean keyed;

  private final String[] keys = Clients.shuffled(Clients.first(8_192), 0);
  private final Function<String, String> forAll = decorated("all");
  private final LoadingCache<String, Function<String, String>> byKey =
      Contender.cache(DecoratedMethod::decorated);
  private int next;

  @Benchmark
  public String call() {
    String key = keys[next++ & (keys.length - 1)];
    return (keyed ? byKey.get(key) : forAll).apply(key);
  }

  private static Function<String, String> decorated(String name) {
    return RateLimiter.decorateFunction(RateLimiter.of(name, LIMIT), WovenMethod.Service::find);
  }
}
