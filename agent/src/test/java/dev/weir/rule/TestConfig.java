package dev.weir.rule;

import java.time.ZoneId;

/** Builds a configuration with no rules in one expression. */
public final class TestConfig {
  private final Config.Draft draft = new Config.Draft();

  public TestConfig enabled(boolean enabled) {
    draft.enabled = enabled;
    return this;
  }

  public TestConfig timezone(ZoneId timezone) {
    draft.timezone = timezone;
    return this;
  }

  public Config build() {
    return new Config(draft);
  }
}
