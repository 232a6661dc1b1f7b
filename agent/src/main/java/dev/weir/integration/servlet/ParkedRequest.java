package dev.weir.integration.servlet;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries an async request's state to its next dispatch, as a request attribute that ends with the
 * request. To code that prints, copies or serializes every attribute it is an empty map.
 */
final class ParkedRequest extends AbstractMap<String, String> implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String ATTRIBUTE = "dev.weir.request";

  private final transient ServletCall call;

  private ParkedRequest(ServletCall call) {
    this.call = call;
  }

  static void park(Object request, ServletCall call) {
    if (resume(request) != call) {
      ServletApi.SET_ATTRIBUTE.call(request, ATTRIBUTE, new ParkedRequest(call));
    }
  }

  static @Nullable ServletCall resume(Object request) {
    Object parked = ServletApi.ATTRIBUTE.call(request, ATTRIBUTE);
    return parked instanceof ParkedRequest ? ((ParkedRequest) parked).call : null;
  }

  @Override
  public Set<Entry<String, String>> entrySet() {
    return Collections.emptySet();
  }

  private Object writeReplace() {
    return Collections.emptyMap();
  }
}
