package dev.weir.integration.servlet;

import dev.weir.integration.jaxrs.JaxRsEndpoints;
import dev.weir.integration.spring.SpringEndpoints;
import dev.weir.integration.spring.SpringHandlers;
import dev.weir.integration.struts.StrutsActions;
import dev.weir.reflect.Property;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The frameworks that choose an endpoint after the request has left the servlet API. Each is asked
 * with the object that is about to call the endpoint, and with that call's first argument.
 */
public enum Router {
  JERSEY(JaxRsEndpoints.KIND),
  JERSEY_1(JaxRsEndpoints.KIND),
  RESTEASY(JaxRsEndpoints.KIND),
  STRUTS(StrutsActions.KIND),
  MULTI_ACTION(SpringEndpoints.KIND);

  /** Where a {@code MultiActionController} keeps the methods that a request can name. */
  public static final String NAMED_METHODS = "handlerMethodMap";

  private static final List<String> ACTION_METHOD =
      Collections.unmodifiableList(Arrays.asList("proxy", "method"));

  private final String kind;

  Router(String kind) {
    this.kind = kind;
  }

  String kind() {
    return kind;
  }

  boolean isSpring() {
    return this == MULTI_ACTION;
  }

  /** The application's class, or null where the framework answers by itself. */
  @Nullable Class<?> endpointClass(Object invoker, Object operand) {
    if (this == STRUTS) {
      return StrutsActions.endpointClass(operand);
    }
    if (this == MULTI_ACTION) {
      Object delegate = Property.read(invoker, "delegate");
      return delegate == null ? null : delegate.getClass();
    }
    return JaxRsEndpoints.endpointClass(
        this == JERSEY_1
            ? SpringHandlers.endpointClass(operand)
            : Property.read(invoker, "resourceClass"));
  }

  /** Null unless the method exists: a client's text must not make up names. */
  @Nullable String methodName(Object invoker, Object operand) {
    if (this == STRUTS) {
      return StrutsActions.existingMethod(
          operand.getClass(), Property.follow(invoker, ACTION_METHOD));
    }
    Object method =
        this == MULTI_ACTION
            ? Property.entries(invoker, NAMED_METHODS).get(operand)
            : Property.read(invoker, this == JERSEY ? "resourceMethod" : "method");
    return method instanceof Method ? ((Method) method).getName() : null;
  }

  /** What the advice gets for a rejected call. Jersey 2 and later cannot do without a response. */
  Object standIn(Object operand) throws ReflectiveOperationException {
    return this == JERSEY ? JaxRsEndpoints.emptyJerseyResponse(operand) : false;
  }
}
