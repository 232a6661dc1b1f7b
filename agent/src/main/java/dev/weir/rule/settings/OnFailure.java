package dev.weir.rule.settings;

import dev.weir.base.Words;

/** What a call gets while the shared store cannot answer. */
public enum OnFailure {
  ALLOW,
  LOCAL,
  DENY;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
