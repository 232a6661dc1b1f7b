package dev.weir.rule;

import java.time.ZoneId;

/** Builds a configuration with no rules in one expression. */
public final class TestConfig {
  private final Config.Builder draft = new Config.Builder();

  public TestConfig enabled(boolean enabled) {
    draft.enabled(enabled);
    return this;
  }

  public TestConfig timezone(ZoneId timezone) {
    draft.timezone(timezone);
    return this;
  }

  public Config build() {
    return draft.build();
  }
}
