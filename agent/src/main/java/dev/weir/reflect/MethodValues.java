package dev.weir.reflect;

import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Reads {@code arg:} and {@code result:} out of the application's objects. */
public final class MethodValues {
  private MethodValues() {}

  /** The path is a position, and then perhaps properties: {@code 1.customer.id}. */
  public static @Nullable String argument(@Nullable Object @Nullable [] arguments, String path) {
    int dot = path.indexOf('.');
    int position = Integer.parseInt(dot < 0 ? path : path.substring(0, dot));
    if (arguments == null || position >= arguments.length) {
      return null;
    }
    Object argument = arguments[position];
    return text(
        dot < 0
            ? Property.follow(argument, Collections.emptyList())
            : Property.followAfter(argument, path.substring(dot)));
  }

  /** An empty path is the result itself. */
  public static @Nullable String result(@Nullable Object result, String path) {
    return text(Property.followAfter(result, path.isEmpty() ? "" : "." + path));
  }

  private static @Nullable String text(@Nullable Object value) {
    try {
      return value == null ? null : ownText(value);
    } catch (Throwable unreadable) {
      return null;
    }
  }

  /** Object's own text differs for each instance, so it would give each call a new quota. */
  private static @Nullable String ownText(Object value) {
    if (value.getClass().isArray()) {
      String nested = Arrays.deepToString(new Object[] {value});
      return nested.substring(1, nested.length() - 1);
    }
    String text = Property.text(value);
    String type = value.getClass().getName();
    return text != null && text.startsWith(type) && text.startsWith("@", type.length())
        ? null
        : text;
  }
}
