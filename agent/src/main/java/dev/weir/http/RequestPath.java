package dev.weir.http;

import dev.weir.integration.servlet.ServletApi;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.StringTokenizer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The one spelling of a request's whole path, from the parts that the container decoded. */
public final class RequestPath {
  private static final Pattern ORIGIN = Pattern.compile("^(?i)https?://[^/]*");
  private static final Pattern PARAMETERS = Pattern.compile(";[^/]*");

  private RequestPath() {}

  public static String of(Object request) {
    String servletPath = ServletApi.SERVLET_PATH.text(request);
    String pathInfo = ServletApi.PATH_INFO.text(request);
    if (servletPath == null && pathInfo == null) {
      // Tomcat's login also sees a request that no servlet is mapped to.
      String uri = ServletApi.REQUEST_URI.text(request);
      if (uri != null && uri.startsWith("/")) {
        return ofTarget(uri);
      }
    }
    return normalize(join(join(contextPath(request), servletPath), pathInfo));
  }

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

  /** The folder that the client asked for, where the container put its welcome file in the path. */
  static @Nullable String welcomeFolder(Object request, String path) {
    // First, as a container may have to decode the URI to answer for it.
    if (path.indexOf('.') < 0) {
      return null;
    }
    String uri = ServletApi.REQUEST_URI.text(request);
    int parameters = uri == null ? -1 : uri.indexOf(';', uri.lastIndexOf('/'));
    if (uri == null || !uri.startsWith("/", (parameters < 0 ? uri.length() : parameters) - 1)) {
      return null;
    }
    String servletPath = ServletApi.SERVLET_PATH.text(request);
    boolean replaced =
        servletPath != null
            && servletPath.indexOf('.') > 0
            && path.endsWith(servletPath)
            && ServletApi.PATH_INFO.text(request) == null;
    return replaced ? normalize(path.substring(0, path.lastIndexOf('/'))) : null;
  }

  /** The path that a pattern relative to the request's servlet mapping stands for. */
  public static String withinMapping(Object request, String pattern) {
    boolean mappedByPrefix = ServletApi.PATH_INFO.text(request) != null;
    String mapping = mappedByPrefix ? ServletApi.SERVLET_PATH.text(request) : null;
    return normalize(join(contextPath(request), mapping) + "/" + pattern);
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

  /** The request's own context path is the client's spelling of it, so the context's is better. */
  private static String contextPath(Object request) {
    Object context = ServletApi.CONTEXT.call(request);
    String path =
        context != null
            ? ServletApi.DEPLOYED_PATH.text(context)
            : ServletApi.CONTEXT_PATH.text(request);
    return path == null ? "" : path;
  }

  private static String join(String head, @Nullable String tail) {
    if (tail == null) {
      return head;
    }
    return head.isEmpty() ? tail : head.concat(tail);
  }
}
