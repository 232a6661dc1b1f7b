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
  public static final String DEFAULT_DATA_DIR = "weir-data";
  public static final Config EMPTY = new Builder().build();

  private final Builder values;

  private Config(Builder values) {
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

  /** What is doubtful in how the settings are written. Each rule has its own. */
  public List<String> warnings() {
    return values.warnings;
  }

  /** Starts from the defaults. Not to be used after {@link #build}. */
  public static final class Builder {
    private String app = "default";
    private boolean enabled = true;
    private List<RuleSpec> rules = Collections.emptyList();
    private Map<String, String> modules = Collections.emptyMap();
    private Identity identity = Identity.DEFAULT;
    private Exempt exempt = Exempt.NONE;
    private ResponseSpec response = ResponseSpec.UNSET;
    private StoreSettings store = StoreSettings.DEFAULT;
    private Path dataDir = Paths.get(DEFAULT_DATA_DIR);
    private BlockLogSettings blockLog = BlockLogSettings.DEFAULT;
    private @Nullable ConsoleSettings console;
    private ZoneId timezone = ZoneOffset.UTC;
    private List<String> warnings = Collections.emptyList();

    public Builder app(String app) {
      this.app = app;
      return this;
    }

    public Builder enabled(boolean enabled) {
      this.enabled = enabled;
      return this;
    }

    public Builder rules(List<RuleSpec> rules) {
      this.rules = rules;
      return this;
    }

    public Builder modules(Map<String, String> modules) {
      this.modules = modules;
      return this;
    }

    public Builder identity(Identity identity) {
      this.identity = identity;
      return this;
    }

    public Builder exempt(Exempt exempt) {
      this.exempt = exempt;
      return this;
    }

    public Builder response(ResponseSpec response) {
      this.response = response;
      return this;
    }

    public Builder store(StoreSettings store) {
      this.store = store;
      return this;
    }

    public Builder timezone(ZoneId timezone) {
      this.timezone = timezone;
      return this;
    }

    public Builder dataDir(Path dataDir) {
      this.dataDir = dataDir;
      return this;
    }

    public Builder blockLog(BlockLogSettings blockLog) {
      this.blockLog = blockLog;
      return this;
    }

    public Builder console(ConsoleSettings console) {
      this.console = console;
      return this;
    }

    public Builder warnings(List<String> warnings) {
      this.warnings = warnings;
      return this;
    }

    public Config build() {
      return new Config(this);
    }
  }
}
