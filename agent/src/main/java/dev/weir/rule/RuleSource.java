package dev.weir.rule;

import dev.weir.base.Words;

/** The layer that a rule comes from, earliest first. */
public enum RuleSource {
  ANNOTATION,
  FILE,
  DYNAMIC;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
