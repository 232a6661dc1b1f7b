package dev.weir.http;

import dev.weir.integration.servlet.ResponseHeaders;
import dev.weir.integration.servlet.ServletApi;
import dev.weir.rule.settings.ResponseSpec;
import java.util.Set;

/** Clears a half-written rejection from a response, so that the application can answer. */
final class FailedRejection {
  private FailedRejection() {}

  /** Keeps the headers that are not the rejection's. */
  static void takeBack(int status, ResponseSpec spec, Object response) {
    // The status is the first thing that a rejection sets. Servlet 2.5 does not tell it.
    Object present = ServletApi.STATUS.call(response);
    if ((present != null && !present.equals(status)) || ServletApi.COMMITTED.holds(response)) {
      return;
    }
    Set<String> own =
        ResponseHeaders.named(RateHeaders.RETRY_AFTER, "Content-Type", "Content-Length");
    own.addAll(RateHeaders.FIGURES);
    own.addAll(spec.headers().keySet());
    ResponseHeaders.resetWithout(own, response);
  }
}
