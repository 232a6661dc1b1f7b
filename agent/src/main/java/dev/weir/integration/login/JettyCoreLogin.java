package dev.weir.integration.login;

import dev.weir.integration.servlet.ContainerLogin;
import dev.weir.integration.servlet.ResponseView;
import dev.weir.reflect.Property;
import dev.weir.reflect.Types;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Jetty 12's security handler, which gets the server's own request and a callback to end it. */
final class JettyCoreLogin implements ContainerLogin {
  @Override
  public @Nullable Object request(Object handler, Object request) {
    Object authenticator = Property.read(handler, "authenticator");
    return authenticator == null || authenticator.getClass().getName().endsWith("$NoOp")
        ? null
        : unwrap(request, "servletApiRequest");
  }

  @Override
  public @Nullable Object response(Object handler, Object request, Object callback) {
    return unwrap(request, "httpServletResponse");
  }

  /** It says that it has handled the request. */
  @Override
  public Object skip() {
    return Optional.of(true);
  }

  /** No servlet will run, so nothing else would send the buffer or end the request. */
  @Override
  public void answered(Object request, Object callback, Object response)
      throws ReflectiveOperationException {
    try {
      new ResponseView(response).seal();
    } finally {
      Objects.requireNonNull(Types.named(callback.getClass(), "jetty.util.Callback"))
          .getMethod("succeeded")
          .invoke(callback);
    }
  }

  /** Null outside a servlet context. */
  private static @Nullable Object unwrap(Object request, String property) {
    for (Object each = request; each != null; each = Property.read(each, "wrapped")) {
      Object found = Property.read(each, property);
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
