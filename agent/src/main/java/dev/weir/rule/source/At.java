package dev.weir.rule.source;

import dev.weir.base.Words;

/** The checkpoint at which a {@code uri} rule is checked. */
public enum At {
  ENTRY,
  HANDLER;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
