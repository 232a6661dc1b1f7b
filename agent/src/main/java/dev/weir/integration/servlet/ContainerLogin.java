package dev.weir.integration.servlet;

import dev.weir.weave.Hook;
import org.jspecify.annotations.Nullable;

/**
 * The step in which a container checks a password, before any filter. Its hook passes the object
 * that does so, and two operands of the container's own.
 */
public interface ContainerLogin {
  /** The servlet request, or null if the application leaves no login to the container. */
  @Nullable Object request(Object login, Object first);

  @Nullable Object response(Object login, Object first, Object second);

  /** What the form login reads under this name, given what {@code getParameter} answers. */
  default @Nullable String field(Object request, String name, @Nullable String parameter) {
    return parameter;
  }

  /** What the hook answers for a request that is rejected. */
  default Object skip() {
    return Hook.SKIP;
  }

  /** Tells the container that a request which it has not seen is answered. */
  default void answered(Object first, Object second, Object response)
      throws ReflectiveOperationException {}
}
