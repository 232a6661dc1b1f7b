package dev.weir.integration.login;

import dev.weir.integration.servlet.ContainerLogin;
import dev.weir.reflect.Property;
import org.jspecify.annotations.Nullable;

/** The security handler of the Jetty versions whose own request is a servlet request. */
final class JettyLogin implements ContainerLogin {
  @Override
  public @Nullable Object request(Object handler, Object request) {
    return Property.read(handler, "authenticator") == null ? null : request;
  }

  @Override
  public Object response(Object handler, Object request, Object response) {
    return response;
  }

  /** Jetty answers 404 to a request that nobody claims. */
  @Override
  public void answered(Object request, Object unused, Object response)
      throws ReflectiveOperationException {
    request.getClass().getMethod("setHandled", boolean.class).invoke(request, true);
  }
}
