package dev.weir.http;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.StringTokenizer;
import java.util.regex.Pattern;

/** The one spelling of a request's whole path. */
public final class RequestPath {
  private static final Pattern ORIGIN = Pattern.compile("^(?i)https?://[^/]*");
  private static final Pattern PARAMETERS = Pattern.compile(";[^/]*");

  private RequestPath() {}

  /**
   * Does to a typed or logged path, or URL, what a container does to a request's.
   *
   * @throws IllegalArgumentException with a message fit to show, where a container would refuse it
   */
  public static String ofTarget(String target) {
    String path = before('#', before('?', target));
    path = path.startsWith("/") ? path : ORIGIN.matcher(path).replaceFirst("/");
    if (!path.startsWith("/")) {
      throw new IllegalArgumentException("a path starts with /; write one such as /shop/login");
    }
    path = path.indexOf(';') < 0 ? path : PARAMETERS.matcher(path).replaceAll("");
    try {
      return normalize(
          path.indexOf('%') < 0 ? path : URLDecoder.decode(path.replace("+", "%2B"), "UTF-8"));
    } catch (IllegalArgumentException | UnsupportedEncodingException e) {
      throw new IllegalArgumentException(
          "a % needs two hex digits; write %25 for a percent sign", e);
    }
  }

  private static String before(char mark, String text) {
    int at = text.indexOf(mark);
    return at < 0 ? text : text.substring(0, at);
  }

  /** Drops empty and dot segments, which not every container does. */
  public static String normalize(String path) {
    if (path.equals("/") || isPlain(path)) {
      return path;
    }
    Deque<String> segments = new ArrayDeque<>();
    for (StringTokenizer tokens = new StringTokenizer(path, "/"); tokens.hasMoreTokens(); ) {
      String segment = tokens.nextToken();
      if (segment.equals("..")) {
        segments.pollLast();
      } else if (!segment.equals(".")) {
        segments.add(segment);
      }
    }
    return "/" + String.join("/", segments);
  }

  private static boolean isPlain(String path) {
    return path.startsWith("/")
        && !path.endsWith("/")
        && !path.contains("//")
        && !path.contains("/.");
  }
}
