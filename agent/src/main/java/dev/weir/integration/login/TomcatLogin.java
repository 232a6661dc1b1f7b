package dev.weir.integration.login;

import dev.weir.integration.servlet.ContainerLogin;
import dev.weir.reflect.Property;
import org.jspecify.annotations.Nullable;

/** Tomcat's authenticator valve. The application sees its request and response through facades. */
final class TomcatLogin implements ContainerLogin {
  /** The valve of nearly every app. Its name is quicker to test than any of its properties. */
  private static final String NO_LOGIN = "org.apache.catalina.authenticator.NonLoginAuthenticator";

  @Override
  public @Nullable Object request(Object valve, Object request) {
    if (valve.getClass().getName().equals(NO_LOGIN)) {
      return null;
    }
    // An async dispatch passes the valves again, and does not yet say what it is.
    return "NONE".equals(Property.read(valve, "authMethod")) || Property.isTrue(request, "async")
        ? null
        : Property.read(request, "request");
  }

  @Override
  public @Nullable Object response(Object valve, Object request, Object response) {
    return Property.read(response, "response");
  }
}
