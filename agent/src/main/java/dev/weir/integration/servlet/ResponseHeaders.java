package dev.weir.integration.servlet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Takes headers off a response, for which the servlet API has no method before 6.1. */
public final class ResponseHeaders {
  private ResponseHeaders() {}

  /** These names, to be found in any case. */
  public static Set<String> named(String... names) {
    Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Collections.addAll(set, names);
    return set;
  }

  /** Resets the response if it has any of these headers, and keeps its others. */
  public static void drop(Set<String> unwanted, Object response) {
    for (Object name : names(response)) {
      if (unwanted.contains(name.toString())) {
        resetWithout(unwanted, response);
        return;
      }
    }
  }

  /** Only {@code reset} frees the stream and drops a header on every container. */
  public static void resetWithout(Set<String> unwanted, Object response) {
    Map<String, List<?>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Object name : names(response)) {
      if (!unwanted.contains(name.toString())) {
        Object values = Objects.requireNonNull(ServletApi.RESPONSE_HEADERS.call(response, name));
        kept.put(name.toString(), new ArrayList<>((Collection<?>) values));
      }
    }
    ServletApi.RESET.call(response);
    kept.forEach(
        (name, values) -> {
          for (int i = 0; i < values.size(); i++) {
            // A container may keep a header through the reset, as Jetty does its session cookie.
            ServletApi put = i == 0 ? ServletApi.SET_HEADER : ServletApi.ADD_HEADER;
            put.call(response, name, values.get(i));
          }
        });
  }

  /** Servlet 2.5 does not tell them. */
  private static Collection<?> names(Object response) {
    Collection<?> names = (Collection<?>) ServletApi.RESPONSE_HEADER_NAMES.call(response);
    return names != null ? names : Collections.emptyList();
  }
}
