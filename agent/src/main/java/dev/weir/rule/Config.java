package dev.weir.rule;

import dev.weir.rule.settings.BlockLogSettings;
import dev.weir.rule.settings.ConsoleSettings;
import dev.weir.rule.settings.Exempt;
import dev.weir.rule.settings.ResponseSpec;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.source.Identity;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that a valid rules file says. */
public final class Config {

  public static final Config EMPTY = new Config(new Draft());

  private final Draft values;

  public Config(Draft values) {
    this.values = values;
  }

  public String app() {
    return values.app;
  }

  public boolean enabled() {
    return values.enabled;
  }

  /** The rules in the order written, {@code default} among them. */
  public List<RuleSpec> rules() {
    return values.rules;
  }

  /** Package prefix to module name. */
  public Map<String, String> modules() {
    return values.modules;
  }

  public Identity identity() {
    return values.identity;
  }

  public Exempt exempt() {
    return values.exempt;
  }

  public ResponseSpec response() {
    return values.response;
  }

  public StoreSettings store() {
    return values.store;
  }

  /** Where Weir writes. It may not exist yet. */
  public Path dataDir() {
    return values.dataDir;
  }

  public BlockLogSettings blockLog() {
    return values.blockLog;
  }

  /** Null where the console is off. */
  public @Nullable ConsoleSettings console() {
    return values.console;
  }

  public ZoneId timezone() {
    return values.timezone;
  }

  /** The zone as the rules file names it. */
  public String timezoneName() {
    return timezone().equals(ZoneOffset.UTC) ? "UTC" : timezone().getId();
  }

  /** Warnings about the settings. A rule's warnings are kept with that rule. */
  public List<String> warnings() {
    return values.warnings;
  }

  /** The defaults, for a reader to overwrite. It must not change once it is handed over. */
  public static final class Draft {
    public String app = "default";
    public boolean enabled = true;
    public List<RuleSpec> rules = Collections.emptyList();
    public Map<String, String> modules = Collections.emptyMap();
    public Identity identity = Identity.DEFAULT;
    public Exempt exempt = Exempt.NONE;
    public ResponseSpec response = ResponseSpec.UNSET;
    public StoreSettings store = StoreSettings.DEFAULT;
    public Path dataDir = Paths.get("weir-data");
    public BlockLogSettings blockLog = BlockLogSettings.DEFAULT;
    public @Nullable ConsoleSettings console;
    public ZoneId timezone = ZoneOffset.UTC;
    public List<String> warnings = Collections.emptyList();
  }
}
