package dev.weir.integration.servlet;

/** Why the container is running a filter or servlet. */
enum Dispatch {
  REQUEST,
  FORWARD,
  INCLUDE,
  ASYNC,
  ERROR;

  static Dispatch of(Object request) {
    Object type = ServletApi.DISPATCHER_TYPE.call(request);
    if (type == null) {
      return beforeServlet3(request);
    }
    String name = ((Enum<?>) type).name();
    // valueOf is a search in a map, and nearly every dispatch is a request.
    return name.equals("REQUEST") ? REQUEST : valueOf(name);
  }

  /** An include cannot set a status, and an error page answers a request already charged. */
  boolean canBeRejected() {
    return this != INCLUDE && this != ERROR;
  }

  private static Dispatch beforeServlet3(Object request) {
    if (ServletApi.ATTRIBUTE.call(request, "javax.servlet.include.request_uri") != null) {
      return INCLUDE;
    }
    boolean failed = ServletApi.ATTRIBUTE.call(request, "javax.servlet.error.status_code") != null;
    return failed ? ERROR : REQUEST;
  }
}
