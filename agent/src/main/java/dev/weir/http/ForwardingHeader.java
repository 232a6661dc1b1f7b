package dev.weir.http;

import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** Splits {@code X-Forwarded-For}, {@code Forwarded} and their like into hops. */
public final class ForwardingHeader {
  private static final String FOR = "for=";

  private ForwardingHeader() {}

  /**
   * Every hop on every line, the client first, with no quotes, brackets or port.
   *
   * <p>A comma always ends a hop, even inside quotes. Otherwise a client could open a quote and so
   * swallow the hop that the proxy appends.
   */
  static List<String> hops(HttpRequest request, String header) {
    List<String> hops = new ArrayList<>();
    for (String line : request.headerLines(header)) {
      StringTokenizer elements = new StringTokenizer(line, ",");
      while (elements.hasMoreTokens()) {
        hops.add(host(node(elements.nextToken())));
      }
    }
    return hops;
  }

  /** The address alone, from {@code 192.0.2.1:80} or {@code [::1]:80}. */
  public static String host(String node) {
    if (node.startsWith("[") && node.indexOf(']') > 0) {
      return node.substring(1, node.indexOf(']'));
    }
    int colon = node.indexOf(':');
    return colon >= 0 && colon == node.lastIndexOf(':') ? node.substring(0, colon) : node;
  }

  private static String node(String element) {
    for (StringTokenizer pairs = new StringTokenizer(element, ";"); pairs.hasMoreTokens(); ) {
      String pair = pairs.nextToken().trim();
      if (pair.regionMatches(true, 0, FOR, 0, FOR.length())) {
        return pair.substring(FOR.length()).replace("\"", "");
      }
    }
    return element.trim();
  }
}
