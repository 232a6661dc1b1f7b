package dev.weir.integration.spring;

import dev.weir.http.RequestPath;
import dev.weir.integration.servlet.ServletApi;
import dev.weir.reflect.Property;
import dev.weir.reflect.Types;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the application's class and method behind a Spring MVC handler, on Spring 4 to 7. */
public final class SpringHandlers {
  private static final String MATCHED_PATTERN =
      "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";
  private static final String ANY_SUFFIX = ".*";

  /** The one method of a functional route's handler. */
  public static final String FUNCTION = "handle";

  private static final String HANDLER_METHOD = "HandlerMethod";

  /** Static files, Spring's own answers, and the two kinds that are named when they are called. */
  private static final Pattern NOT_AN_ENDPOINT =
      Pattern.compile(
          String.join(
              "$|",
              "springframework\\..*\\.(Resource|DefaultServlet)HttpRequestHandler",
              "springframework\\..*\\.ResourceHandlerFunction",
              "springframework\\..*\\$HttpOptionsHandler",
              "springframework\\.boot\\..*\\.ErrorController",
              "springframework\\..*\\.MultiActionController",
              "servlet\\.Servlet$"));

  // JDK types only, kept in the class they describe; see ServletApi.
  private static final ClassValue<Boolean> IS_ENDPOINT =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return !Types.isA(type, NOT_AN_ENDPOINT.asPredicate());
        }
      };

  /** The one method of a handler's kind, or {@link #HANDLER_METHOD} if the handler names it. */
  private static final ClassValue<String> KIND =
      new ClassValue<String>() {
        @Override
        protected String computeValue(Class<?> type) {
          if (Types.isA(type, name -> name.endsWith("springframework.web.method.HandlerMethod"))) {
            return HANDLER_METHOD;
          }
          return Types.isA(type, name -> name.endsWith("servlet.function.HandlerFunction"))
              ? FUNCTION
              : "handleRequest";
        }
      };

  private SpringHandlers() {}

  /** The class of the bean behind the handler, or null if it is not an endpoint. */
  public static @Nullable Class<?> endpointClass(Object handler) {
    Object bean = isHandlerMethod(handler) ? Property.read(handler, "bean") : handler;
    if (bean == null) {
      return null;
    }
    Class<?> type = bean.getClass();
    if (Proxy.isProxyClass(type)) {
      Object target = Property.read(bean, "targetClass");
      type = target instanceof Class ? (Class<?>) target : type.getInterfaces()[0];
    }
    return isEndpoint(type) ? type : null;
  }

  static boolean isEndpoint(Class<?> beanType) {
    return IS_ENDPOINT.get(beanType);
  }

  static String methodName(Object handler) {
    Object method = isHandlerMethod(handler) ? Property.read(handler, "method") : null;
    return method instanceof Method ? ((Method) method).getName() : KIND.get(handler.getClass());
  }

  /**
   * As {@link #methodName}, but a functional route has no method of its own and gives its pattern.
   */
  public static String methodOrRoute(Object handler, Object request) {
    Object pattern =
        FUNCTION.equals(KIND.get(handler.getClass()))
            ? ServletApi.ATTRIBUTE.call(request, MATCHED_PATTERN)
            : null;
    return pattern instanceof String
        ? RequestPath.normalize((String) pattern)
        : methodName(handler);
  }

  /**
   * The path as the handler declares it, where Spring also routes other spellings there. A pattern
   * with wildcards is no path, so the request's own path fills them in.
   */
  public static @Nullable String declaredPath(Object request) {
    Object matched = ServletApi.ATTRIBUTE.call(request, MATCHED_PATTERN);
    if (!(matched instanceof String)) {
      return null;
    }
    String pattern = (String) matched;
    boolean suffixed = pattern.endsWith(ANY_SUFFIX);
    if (suffixed) {
      pattern = pattern.substring(0, pattern.length() - ANY_SUFFIX.length());
    }
    if (pattern.indexOf('{') < 0 && pattern.indexOf('*') < 0 && pattern.indexOf('?') < 0) {
      return RequestPath.withinMapping(request, pattern);
    }
    if (!suffixed) {
      return null;
    }
    String path = RequestPath.of(request);
    int dot = path.indexOf('.', path.lastIndexOf('/'));
    return dot < 0 ? null : path.substring(0, dot);
  }

  private static boolean isHandlerMethod(Object handler) {
    return HANDLER_METHOD.equals(KIND.get(handler.getClass()));
  }
}
