package dev.weir.http;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** Reads a query string without the container, which would parse the request's body too. */
public final class QueryString {
  private QueryString() {}

  /** The first value of that name, as {@code getParameter} picks it. */
  public static @Nullable String value(@Nullable String query, String name, Charset charset) {
    if (query == null) {
      return null;
    }
    for (StringTokenizer pairs = new StringTokenizer(query, "&"); pairs.hasMoreTokens(); ) {
      String pair = pairs.nextToken();
      int equals = pair.indexOf('=');
      if (name.equals(decode(equals < 0 ? pair : pair.substring(0, equals), charset))) {
        String value = equals < 0 ? "" : decode(pair.substring(equals + 1), charset);
        if (value != null) {
          return value;
        }
      }
    }
    return null;
  }

  private static @Nullable String decode(String text, Charset charset) {
    // Asked first, as a client could make the decoder build an exception for every two characters.
    if (hasBadEscape(text)) {
      return null;
    }
    try {
      return URLDecoder.decode(text, charset.name());
    } catch (IllegalArgumentException | UnsupportedEncodingException malformed) {
      // Containers skip such a pair, so the application never sees it either.
      return null;
    }
  }

  private static boolean hasBadEscape(String text) {
    for (int at = text.indexOf('%'); at >= 0; at = text.indexOf('%', at + 1)) {
      if (at + 2 >= text.length()
          || Character.digit(text.charAt(at + 1), 16) < 0
          || Character.digit(text.charAt(at + 2), 16) < 0) {
        return true;
      }
    }
    return false;
  }
}
