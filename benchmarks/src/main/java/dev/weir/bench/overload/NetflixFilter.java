package dev.weir.bench.overload;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.AbstractPartitionedLimiter;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;

/**
 * Netflix's concurrency-limits, set up as its README shows: one limiter for the server, with a
 * share guaranteed to the traffic that matters most. Its own filter does the same for javax
 * servlets.
 */
@SuppressWarnings("serial")
final class NetflixFilter extends HttpFilter {
  private static final String CRITICAL = "critical";
  private static final String OTHER = "other";

  private final Limiter<HttpServletRequest> limiter;

  private NetflixFilter(Limit limit) {
    limiter =
        new Builder()
            .limit(limit)
            .partitionResolver(
                request -> request.getServletPath().equals(Page.CHECKOUT.path()) ? CRITICAL : OTHER)
            .partition(CRITICAL, 0.3)
            .partition(OTHER, 0.7)
            .build();
  }

  /** The README's gRPC example wraps it in a WindowedLimit, which scores a little lower here. */
  static Filter gradient2() {
    return new NetflixFilter(Gradient2Limit.newDefault());
  }

  /** The README's servlet example takes the default, which is plain Vegas. */
  static Filter vegas() {
    return new NetflixFilter(VegasLimit.newDefault());
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Optional<Limiter.Listener> place = limiter.acquire(request);
    if (place.isEmpty()) {
      response.setStatus(429);
      return;
    }
    try {
      chain.doFilter(request, response);
      place.get().onSuccess();
    } catch (IOException | ServletException | RuntimeException e) {
      place.get().onIgnore();
      throw e;
    }
  }

  private static final class Builder
      extends AbstractPartitionedLimiter.Builder<Builder, HttpServletRequest> {
    @Override
    protected Builder self() {
      return this;
    }
  }
}
