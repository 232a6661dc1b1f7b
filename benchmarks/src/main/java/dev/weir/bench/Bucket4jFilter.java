package dev.weir.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** What someone would write by hand in place of one {@code by: ip} rule, with the same answers. */
public final class Bucket4jFilter implements Filter {
  /** More than any run sends. */
  public static final int PER_MINUTE = 100_000_000;

  private static final byte[] BODY =
      "{\"code\":20005,\"message\":\"Too many requests, please try again later\"}"
          .getBytes(StandardCharsets.UTF_8);

  private final String limit;
  private final LoadingCache<String, Bucket> buckets;

  Bucket4jFilter(int permits, Duration period) {
    Bandwidth rate = Bandwidth.builder().capacity(permits).refillGreedy(permits, period).build();
    limit = Integer.toString(permits);
    buckets =
        Caffeine.newBuilder()
            .maximumSize(2_000_000)
            .expireAfterAccess(Duration.ofHours(1))
            .build(address -> Bucket.builder().addLimit(rate).build());
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    ConsumptionProbe probe = buckets.get(request.getRemoteAddr()).tryConsumeAndReturnRemaining(1);
    long resetAt =
        System.currentTimeMillis() + NANOSECONDS.toMillis(probe.getNanosToWaitForReset());
    HttpServletResponse http = (HttpServletResponse) response;
    setRateHeaders(http, limit, Long.toString(probe.getRemainingTokens()), seconds(resetAt));
    if (probe.isConsumed()) {
      chain.doFilter(request, response);
    } else {
      reject(http, seconds(NANOSECONDS.toMillis(probe.getNanosToWaitForRefill())));
    }
  }

  static void setRateHeaders(HttpServletResponse http, String limit, String left, String reset) {
    http.setHeader("X-RateLimit-Limit", limit);
    http.setHeader("X-RateLimit-Remaining", left);
    http.setHeader("X-RateLimit-Reset", reset);
  }

  static void reject(HttpServletResponse http, String retryAfter) throws IOException {
    http.setStatus(429);
    http.setHeader("Retry-After", retryAfter);
    http.setHeader("Cache-Control", "no-store");
    http.setContentType("application/json;charset=UTF-8");
    http.getOutputStream().write(BODY);
  }

  private static String seconds(long millis) {
    return Long.toString((millis + 999) / 1_000);
  }
}
