package dev.weir.http;

import dev.weir.integration.servlet.ServletApi;
import dev.weir.rule.settings.ResponseSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What Weir must know of cross-origin requests. */
public final class Cors {
  private static final String ORIGIN = "Origin";
  private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

  private Cors() {}

  /** A browser never sends credentials with one, so a request that has some is counted. */
  public static boolean isPreflight(Object request, String verb) {
    return verb.equals("OPTIONS")
        && ServletApi.HEADER.call(request, "Authorization") == null
        && ServletApi.HEADER.call(request, ORIGIN) != null
        && ServletApi.HEADER.call(request, "Access-Control-Request-Method") != null;
  }

  /** Lets a script at a listed origin read a rejection. What the app's filter has set stays. */
  static void share(ResponseSpec spec, Object request, Object response) {
    String origin = ServletApi.HEADER.text(request, ORIGIN);
    boolean listed = origin != null && spec.corsOrigins().contains(origin);
    if (origin == null || !(listed || spec.corsOrigins().contains("*"))) {
      return;
    }
    if (!ServletApi.CONTAINS_HEADER.holds(response, ALLOW_ORIGIN)) {
      ServletApi.SET_HEADER.call(response, ALLOW_ORIGIN, listed ? origin : "*");
      if (listed) {
        ServletApi.SET_HEADER.call(response, "Access-Control-Allow-Credentials", "true");
      }
      ServletApi.ADD_HEADER.call(response, "Vary", ORIGIN);
    }
    List<String> exposed =
        new ArrayList<>(
            Arrays.asList(
                RateHeaders.RETRY_AFTER,
                RateHeaders.LIMIT,
                RateHeaders.REMAINING,
                RateHeaders.RESET));
    exposed.addAll(spec.headers().keySet());
    ServletApi.ADD_HEADER.call(
        response, "Access-Control-Expose-Headers", String.join(", ", exposed));
  }
}
