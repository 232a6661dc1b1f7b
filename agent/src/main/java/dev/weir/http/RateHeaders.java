package dev.weir.http;

import dev.weir.engine.Decision;
import dev.weir.integration.servlet.ResponseHeaders;
import dev.weir.integration.servlet.ServletApi;
import java.util.Collections;
import java.util.Set;

/** Tells a client how much of its tightest limit is left. */
final class RateHeaders {
  static final String LIMIT = "X-RateLimit-Limit";
  static final String REMAINING = "X-RateLimit-Remaining";
  static final String RESET = "X-RateLimit-Reset";
  static final String RETRY_AFTER = "Retry-After";
  static final Set<String> FIGURES =
      Collections.unmodifiableSet(ResponseHeaders.named(LIMIT, REMAINING, RESET));

  private RateHeaders() {}

  static void set(Decision decision, Object response) {
    if (decision.rule().response().rateHeaders()) {
      ServletApi.SET_HEADER.call(response, LIMIT, Long.toString(decision.limit()));
      ServletApi.SET_HEADER.call(response, REMAINING, Long.toString(decision.remaining()));
      ServletApi.SET_HEADER.call(response, RESET, Long.toString(decision.resetSeconds()));
    }
  }
}
