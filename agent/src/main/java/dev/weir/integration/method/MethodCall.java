package dev.weir.integration.method;

import dev.weir.engine.Call;
import dev.weir.http.RequestValues;
import dev.weir.reflect.Property;
import dev.weir.rule.Binding;
import dev.weir.rule.source.ValueSource;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a method. All but its arguments come from the request that it runs in, if any. */
final class MethodCall extends Call {
  private final MethodFrame frame;
  private final @Nullable Call request;
  private final @Nullable Object @Nullable [] arguments;

  MethodCall(MethodFrame frame, @Nullable Call request, @Nullable Object @Nullable [] arguments) {
    this.frame = frame;
    this.request = request;
    this.arguments = arguments;
  }

  @Override
  public String verb() {
    return request == null ? "" : request.verb();
  }

  @Override
  public String path() {
    return request == null ? "" : request.path();
  }

  @Override
  public @Nullable String endpoint() {
    return request == null ? null : request.endpoint();
  }

  @Override
  public @Nullable String declaredPath() {
    return request == null ? null : request.declaredPath();
  }

  @Override
  public @Nullable String address() {
    return request == null ? null : request.address();
  }

  @Override
  public @Nullable String value(ValueSource part) {
    if (part.kind() == ValueSource.Kind.ARG) {
      return argument(part.name());
    }
    return request == null ? null : request.value(part);
  }

  @Override
  public boolean userIsSecret() {
    return request != null && request.userIsSecret();
  }

  @Override
  public boolean isOver() {
    return frame.isOver();
  }

  /** A call that is not charged must not stand for the calls inside it. */
  @Override
  protected void skippedBy(Binding binding) {
    frame.bindings.remove(binding);
  }

  private @Nullable String argument(String path) {
    int dot = path.indexOf('.');
    int position = Integer.parseInt(dot < 0 ? path : path.substring(0, dot));
    if (arguments == null || position >= arguments.length) {
      return null;
    }
    List<String> properties =
        dot < 0 ? Collections.emptyList() : Arrays.asList(path.substring(dot + 1).split("\\.", -1));
    Object value = Property.follow(arguments[position], properties);
    try {
      return value == null ? null : text(value);
    } catch (Throwable unreadable) {
      return null;
    }
  }

  /** Object's own text differs for each instance, so it would give each call a new quota. */
  private static @Nullable String text(Object value) {
    if (value.getClass().isArray()) {
      String nested = Arrays.deepToString(new Object[] {value});
      return nested.substring(1, nested.length() - 1);
    }
    String text = RequestValues.text(value);
    String type = value.getClass().getName();
    return text != null && text.startsWith(type) && text.startsWith("@", type.length())
        ? null
        : text;
  }
}
