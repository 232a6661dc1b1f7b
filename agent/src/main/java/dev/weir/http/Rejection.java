package dev.weir.http;

import dev.weir.engine.Decision;
import dev.weir.rule.settings.ResponseSpec;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Answers a rejected request. Of the app's headers it drops only those about its body. */
public final class Rejection {
  private static final int TOO_LARGE = 413;
  private static final int UNAVAILABLE = 503;
  private static final String ENCODING = "Content-Encoding";
  private static final String DISPOSITION = "Content-Disposition";
  private static final String NO_ENCODING = "identity";
  private static final Set<String> OF_THE_APPS_BODY =
      inAnyCase(
          Arrays.asList(
              "Accept-Ranges",
              "Content-Digest",
              "Content-Language",
              "Content-Location",
              "Content-MD5",
              "Content-Range",
              "Digest",
              "Repr-Digest",
              "ETag",
              "Last-Modified",
              // Caches that obey these would serve the rejection to others.
              "CDN-Cache-Control",
              "Expires",
              "Surrogate-Control",
              "X-Accel-Expires",
              // A proxy would send the file that these name, in spite of the rejection.
              "X-Accel-Redirect",
              "X-Sendfile"));

  private Rejection() {}

  /** Whether the application has announced a compressed body. */
  public static boolean isEncoded(HttpResponse response) {
    return response.hasHeader(ENCODING) && !NO_ENCODING.equals(response.header(ENCODING));
  }

  /** If this throws, the response is fit for the application to answer, unless it is committed. */
  static void send(Decision decision, HttpRequest request, HttpResponse response) {
    int status = statusOf(decision);
    try {
      if (!response.committed()) {
        send(decision, status, request, response);
      }
    } catch (Throwable failure) {
      takeBack(status, decision.rule().response, response);
      throw failure;
    }
  }

  private static int statusOf(Decision decision) {
    if (decision.bodyTooLarge()) {
      return TOO_LARGE;
    }
    return decision.unavailable() ? UNAVAILABLE : decision.rule().response.status();
  }

  private static void send(
      Decision decision, int status, HttpRequest request, HttpResponse response) {
    ResponseSpec spec = decision.rule().response;
    RejectionBody body = BodyTemplate.fill(decision, request.header("Accept"));
    dropHeaders(OF_THE_APPS_BODY, response);
    // These two have a neutral value, which works where headers cannot be listed too.
    if (isEncoded(response)) {
      response.setHeader(ENCODING, NO_ENCODING);
    }
    if (response.hasHeader(DISPOSITION)) {
      response.setHeader(DISPOSITION, "inline");
    }
    response.begin(status);
    RateHeaders.update(null, decision, response);
    IetfHeaders.send(decision, response);
    if (decision.worthRetrying()) {
      response.setHeader(RateHeaders.RETRY_AFTER, Long.toString(decision.retryAfterSeconds()));
    }
    response.setHeader("Cache-Control", "no-store");
    Cors.share(spec, request, response);
    for (Map.Entry<String, String> header : spec.headers().entrySet()) {
      response.setHeader(header.getKey(), header.getValue());
    }
    response.send(body);
  }

  /** Clears a half-written rejection. */
  private static void takeBack(int status, ResponseSpec spec, HttpResponse response) {
    if (mayHaveBegun(status, response) && !response.committed()) {
      Set<String> own = inAnyCase(RateHeaders.FIGURES);
      Collections.addAll(own, RateHeaders.RETRY_AFTER, "Content-Type", "Content-Length");
      own.addAll(IetfHeaders.NAMES);
      own.addAll(spec.headers().keySet());
      response.reset(own);
    }
  }

  /** A rejection sets its status first, so another status means that nothing was written. */
  private static boolean mayHaveBegun(int status, HttpResponse response) {
    try {
      return response.status() == status;
    } catch (UnsupportedOperationException unknown) {
      return true;
    }
  }

  static void dropHeaders(Set<String> unwanted, HttpResponse response) {
    for (String name : response.headerNames()) {
      if (unwanted.contains(name)) {
        response.reset(unwanted);
        return;
      }
    }
  }

  static Set<String> inAnyCase(List<String> names) {
    Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    set.addAll(names);
    return set;
  }
}
