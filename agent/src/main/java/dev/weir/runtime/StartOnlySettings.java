package dev.weir.runtime;

import dev.weir.base.Health;
import dev.weir.rule.Config;
import java.util.Optional;
import java.util.function.Function;

/** Says when the file no longer describes the settings that a reload cannot change. */
final class StartOnlySettings {
  private final Config atStart;
  private final Health health;

  StartOnlySettings(Config atStart, Health health) {
    this.atStart = atStart;
    this.health = health;
  }

  void warnOfChanges(Config reloaded) {
    compare("app", config -> config.app, reloaded);
    compare("data-dir", config -> config.dataDir, reloaded);
    compare("block-log", config -> config.blockLog, reloaded);
    compare("console", config -> Optional.ofNullable(config.console), reloaded);
    compare("store", each -> each.store, reloaded);
  }

  private void compare(String key, Function<Config, Object> setting, Config reloaded) {
    String id = "start-only:" + key;
    health.withdraw(id);
    if (!setting.apply(atStart).equals(setting.apply(reloaded))) {
      health.warn(
          id,
          "'"
              + key
              + "' is read at start only; restart the JVM, or attach again, to apply the change");
    }
  }
}
