package dev.weir.http;

import dev.weir.rule.settings.ResponseSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What Weir must know of cross-origin requests. */
final class Cors {
  private static final String ORIGIN = "Origin";
  private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

  private Cors() {}

  /** A browser never sends credentials with one, so a request that has some is counted. */
  static boolean isPreflight(HttpRequest request, String verb) {
    return verb.equals("OPTIONS")
        && request.header("Authorization") == null
        && request.header(ORIGIN) != null
        && request.header("Access-Control-Request-Method") != null;
  }

  /** Lets a script at a listed origin read a rejection. What the app's filter has set stays. */
  static void share(ResponseSpec spec, HttpRequest request, HttpResponse response) {
    if (spec.corsOrigins().isEmpty()) {
      return;
    }
    String origin = request.header(ORIGIN);
    boolean listed = origin != null && spec.corsOrigins().contains(origin);
    if (origin == null || !(listed || spec.corsOrigins().contains("*"))) {
      return;
    }
    if (!response.hasHeader(ALLOW_ORIGIN)) {
      response.setHeader(ALLOW_ORIGIN, listed ? origin : "*");
      if (listed) {
        response.setHeader("Access-Control-Allow-Credentials", "true");
      }
      response.addHeader("Vary", ORIGIN);
    }
    List<String> exposed =
        new ArrayList<>(
            Arrays.asList(
                RateHeaders.RETRY_AFTER,
                RateHeaders.LIMIT,
                RateHeaders.REMAINING,
                RateHeaders.RESET));
    if (spec.ietfHeaders()) {
      exposed.addAll(IetfHeaders.NAMES);
    }
    exposed.addAll(spec.headers().keySet());
    response.addHeader("Access-Control-Expose-Headers", String.join(", ", exposed));
  }
}
