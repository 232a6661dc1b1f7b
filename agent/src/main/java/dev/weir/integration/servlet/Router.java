package dev.weir.integration.servlet;

import dev.weir.http.Handler;
import org.jspecify.annotations.Nullable;

/** Tells which of the application's code a framework's handler stands for. */
public interface Router {
  /** Null where the framework answers the request itself. A client's text must make up no name. */
  @Nullable Handler name(Object handler, Object request, String verb);
}
