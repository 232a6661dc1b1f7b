package dev.weir.integration.method;

import dev.weir.base.Layer;
import dev.weir.engine.Engine;
import dev.weir.engine.Shortcut;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.rule.source.KeyFormat;
import dev.weir.rule.source.ValueSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Admits the calls of a method that has one plain rule, through the engine's {@link Shortcut} and
 * with no {@link MethodCall}. Every call that it does not admit goes the general way, so it takes
 * only keys that run none of the app's code when they are read.
 */
final class PlainGuard {
  private static final int NO_KEY = -1;

  private final Shortcut shortcut;
  private final String ruleId;
  private final KeyFormat keyFormat;
  private final int keyArgument;

  private PlainGuard(Shortcut shortcut, Rule rule, int keyArgument) {
    this.shortcut = shortcut;
    this.ruleId = rule.id();
    this.keyFormat = rule.keyFormat;
    this.keyArgument = keyArgument;
  }

  /** Null if the method's rules ask for more than that. */
  static @Nullable PlainGuard of(MethodSite.Guards guards, Engine engine) {
    if (guards.list.size() != 1 || guards.site.endsLater) {
      return null;
    }
    Binding binding = guards.list.get(0).binding;
    List<ValueSource> parts = binding.rule.keyParts();
    if (!parts.isEmpty() && !(parts.size() == 1 && isWholeArgument(parts.get(0)))) {
      return null;
    }
    Shortcut shortcut = engine.shortcutOfEveryCall(binding, guards.snapshot);
    int position = parts.isEmpty() ? NO_KEY : Integer.parseInt(parts.get(0).name);
    return shortcut == null ? null : new PlainGuard(shortcut, binding.rule, position);
  }

  private static boolean isWholeArgument(ValueSource part) {
    return part.kind == ValueSource.Kind.ARG && part.name.indexOf('.') < 0 && !part.secret();
  }

  /** The array for woven code to empty when the call ends, or null if it is not admitted here. */
  @Nullable String @Nullable [] admit(
      CallsOnThread calls, @Nullable Object @Nullable [] arguments, Layer health) {
    @Nullable String[] slot = calls.freePlainSlot();
    String key = keyArgument == NO_KEY ? "" : keyOf(arguments);
    if (slot == null || key == null || !shortcut.admit(key)) {
      return null;
    }
    health.recovered();
    // No call may follow this write, as an Error in one would leave the slot filled for good.
    slot[0] = ruleId;
    return slot;
  }

  private @Nullable String keyOf(@Nullable Object @Nullable [] arguments) {
    Object value =
        arguments != null && keyArgument < arguments.length ? arguments[keyArgument] : null;
    return value instanceof String || value instanceof Long || value instanceof Integer
        ? keyFormat.encode(value.toString(), false)
        : null;
  }
}
