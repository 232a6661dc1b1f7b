package dev.weir.http;

import dev.weir.integration.servlet.ServletApi;
import dev.weir.reflect.Property;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.Principal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads key parts and users out of a request.
 *
 * <p>Containers throw on a malformed body or cookie, and on a session that has just ended. Each is
 * a missing value, not a failure of Weir: a client must not be able to switch a rule off.
 */
public final class RequestValues {
  private RequestValues() {}

  public static @Nullable String of(Object request, ValueSource part, Identity identity) {
    try {
      return text(read(request, part, identity.formCharset()));
    } catch (RuntimeException unreadable) {
      return null;
    }
  }

  private static @Nullable Object read(Object request, ValueSource part, @Nullable Charset form) {
    switch (part.kind()) {
      case HEADER:
        return ServletApi.HEADER.call(request, part.name());
      case COOKIE:
        return cookie(request, part.name());
      case QUERY:
        return QueryString.value(
            ServletApi.QUERY_STRING.text(request),
            part.name(),
            form != null ? form : StandardCharsets.UTF_8);
      case PARAM:
        return parameter(request, part.name(), form);
      case ATTRIBUTE:
        return attribute(ServletApi.ATTRIBUTE, request, part.name());
      case SESSION_ID:
        Object session = existingSession(request);
        return session == null ? null : ServletApi.SESSION_ID.call(session);
      case SESSION_ATTRIBUTE:
        Object holder = existingSession(request);
        return holder == null ? null : attribute(ServletApi.SESSION_ATTRIBUTE, holder, part.name());
      case STATIC:
        return staticMember(part.name());
      case PRINCIPAL:
        return ServletApi.PRINCIPAL.call(request);
      default:
        return null;
    }
  }

  public static @Nullable String text(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    String text = value instanceof Principal ? ((Principal) value).getName() : value.toString();
    return text == null || text.isEmpty() ? null : text;
  }

  private static @Nullable Object existingSession(Object request) {
    return ServletApi.SESSION.call(request, false);
  }

  private static @Nullable Object cookie(Object request, String name) {
    Object[] cookies = (Object[]) ServletApi.COOKIES.call(request);
    for (int i = 0; cookies != null && i < cookies.length; i++) {
      if (name.equals(ServletApi.COOKIE_NAME.call(cookies[i]))) {
        return ServletApi.COOKIE_VALUE.call(cookies[i]);
      }
    }
    return null;
  }

  private static @Nullable Object parameter(Object request, String name, @Nullable Charset form) {
    if (form != null && ServletApi.REQUEST_CHARSET.call(request) == null) {
      ServletApi.SET_REQUEST_CHARSET.call(request, form.name());
    }
    return ServletApi.PARAMETER.call(request, name);
  }

  /** Attribute names often hold dots, so the longest that exists is taken; properties follow it. */
  private static @Nullable Object attribute(ServletApi getter, Object holder, String path) {
    for (int end = path.length(); end > 0; end = path.lastIndexOf('.', end - 1)) {
      Object value = getter.call(holder, path.substring(0, end));
      if (value != null) {
        List<String> names = names(path.substring(end));
        return Property.follow(value, names.subList(1, names.size()));
      }
    }
    return null;
  }

  private static @Nullable Object staticMember(String path) {
    int hash = path.indexOf('#');
    List<String> names = names(path.substring(hash + 1));
    try {
      ClassLoader application = Thread.currentThread().getContextClassLoader();
      Class<?> type = Class.forName(path.substring(0, hash), false, application);
      return Property.follow(
          Property.readStatic(type, names.get(0)), names.subList(1, names.size()));
    } catch (ClassNotFoundException | LinkageError notInThisApplication) {
      return null;
    }
  }

  private static List<String> names(String path) {
    return Arrays.asList(path.split("\\.", -1));
  }
}
