package dev.weir.integration.login;

import dev.weir.integration.servlet.ContainerLogin;
import dev.weir.reflect.Property;
import dev.weir.reflect.Types;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Undertow's call of its authentication mechanisms, on WildFly too. */
final class UndertowLogin implements ContainerLogin {
  private static final List<String> LOGIN_CONFIG =
      Arrays.asList("deployment", "deploymentInfo", "loginConfig");

  // JDK types only, kept in the class they describe; see Property.
  private static final ClassValue<Class<?>> REQUEST_CONTEXT =
      new ClassValue<Class<?>>() {
        @Override
        protected Class<?> computeValue(Class<?> handler) {
          String name =
              handler
                  .getName()
                  .replace("security.ServletAuthenticationCallHandler", "ServletRequestContext");
          try {
            return Class.forName(name, false, handler.getClassLoader());
          } catch (ClassNotFoundException e) {
            throw Types.unchecked(e);
          }
        }
      };

  @Override
  public @Nullable Object request(Object handler, Object unused) {
    Object context = context(handler);
    return context == null || Property.follow(context, LOGIN_CONFIG) == null
        ? null
        : Property.read(context, "originalRequest");
  }

  @Override
  public @Nullable Object response(Object handler, Object unused, Object unusedToo) {
    Object context = context(handler);
    return context == null ? null : Property.read(context, "originalResponse");
  }

  /** Its login reads the body alone, whose values come after those of the query. */
  @Override
  public @Nullable String field(Object request, String name, @Nullable String parameter) {
    Object inQuery =
        Property.entries(Property.read(request, "exchange"), "queryParameters").get(name);
    if (inQuery == null) {
      return parameter;
    }
    int decoys = ((Collection<?>) inQuery).size();
    String[] values = (String[]) Property.entries(request, "parameterMap").get(name);
    return values != null && values.length > decoys ? Property.text(values[decoys]) : null;
  }

  private static @Nullable Object context(Object handler) {
    return Property.readStatic(REQUEST_CONTEXT.get(handler.getClass()), "current");
  }
}
