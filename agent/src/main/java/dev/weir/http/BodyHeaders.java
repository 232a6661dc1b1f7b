package dev.weir.http;

import dev.weir.integration.servlet.ResponseHeaders;
import dev.weir.integration.servlet.ServletApi;
import java.util.Set;

/** The headers that an application has set for its own body, which a rejection replaces. */
final class BodyHeaders {
  private static final String ENCODING = "Content-Encoding";
  private static final String DISPOSITION = "Content-Disposition";
  private static final String NO_ENCODING = "identity";

  private static final Set<String> DROPPED =
      ResponseHeaders.named(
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
          "X-Sendfile");

  private BodyHeaders() {}

  /** Whether a filter or the application has announced a compressed body. */
  static boolean encoded(Object response) {
    return ServletApi.CONTAINS_HEADER.holds(response, ENCODING)
        && !NO_ENCODING.equals(ServletApi.RESPONSE_HEADER.text(response, ENCODING));
  }

  /** Two have a neutral value, which needs no reset and works on Servlet 2.5 too. */
  static void clear(Object response) {
    ResponseHeaders.drop(DROPPED, response);
    if (encoded(response)) {
      ServletApi.SET_HEADER.call(response, ENCODING, NO_ENCODING);
    }
    if (ServletApi.CONTAINS_HEADER.holds(response, DISPOSITION)) {
      ServletApi.SET_HEADER.call(response, DISPOSITION, "inline");
    }
  }
}
