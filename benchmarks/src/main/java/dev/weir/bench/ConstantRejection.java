package dev.weir.bench;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Rejects every request with no limiter at all. No filter can send that answer for less. */
public final class ConstantRejection implements Filter {
  private final String reset = Long.toString(System.currentTimeMillis() / 1_000 + 3_600);

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException {
    HttpServletResponse http = (HttpServletResponse) response;
    Bucket4jFilter.setRateHeaders(http, "1", "0", reset);
    Bucket4jFilter.reject(http, "3600");
  }
}
