package dev.weir.rule.source;

import org.jspecify.annotations.Nullable;

/** What sources are read from: a request, a method call or a line of a log. */
public interface Values {
  /** The client's address, with no port or brackets, or null if it has none. */
  @Nullable String address();

  /** The raw value, or null if absent. Not for {@code ip}, {@code route} or {@code global}. */
  @Nullable String value(ValueSource source);

  /** Whether the user just read came from a source that is {@link ValueSource#secretAsUser}. */
  default boolean userIsSecret() {
    return false;
  }
}
