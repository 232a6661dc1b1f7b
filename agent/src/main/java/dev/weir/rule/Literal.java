package dev.weir.rule;

import org.jspecify.annotations.Nullable;

/** What a rejected method returns, as text until the method's type is known. */
public final class Literal {
  /** Null for {@code return: null}. */
  public final @Nullable String text;

  public Literal(@Nullable String text) {
    this.text = text;
  }

  @Override
  public String toString() {
    return String.valueOf(text);
  }
}
