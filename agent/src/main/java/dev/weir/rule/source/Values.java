package dev.weir.rule.source;

import org.jspecify.annotations.Nullable;

/** What sources are read from: a request, a method call or a line of a log. */
public interface Values {
  /** The client's address, with no port or brackets, or null if it has none. */
  @Nullable String address();

  /**
   * The raw value of any source but {@code ip}, {@code route} and {@code global}; null if absent.
   */
  @Nullable String value(ValueSource source);

  /** Whether the user just read came from a source that is {@link ValueSource#secretAsUser}. */
  default boolean userIsSecret() {
    return false;
  }
}
