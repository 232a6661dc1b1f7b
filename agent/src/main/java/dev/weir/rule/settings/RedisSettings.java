package dev.weir.rule.settings;

import dev.weir.base.Words;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to reach Redis. Nothing here has been looked up or connected to. */
public final class RedisSettings extends Settings {
  /** Whether the nodes are one server, sentinels or part of a cluster. */
  public enum Mode {
    SINGLE,
    SENTINEL,
    CLUSTER
  }

  private final Draft values;

  public RedisSettings(Draft values) {
    this.values = values;
  }

  public Mode mode() {
    return values.mode;
  }

  /**
   * Each {@code host:port}: the server, the sentinels, or some of the cluster. IPv6 is in brackets.
   */
  public List<String> nodes() {
    return values.nodes;
  }

  /** The name that the sentinels know the master by. */
  public String master() {
    return values.master;
  }

  public @Nullable String username() {
    return values.username;
  }

  /** Never to be shown. */
  public @Nullable String password() {
    return values.password;
  }

  /** The user at the sentinels, where they have their own. */
  public @Nullable String sentinelUsername() {
    return values.sentinelUsername;
  }

  /** Never to be shown. */
  public @Nullable String sentinelPassword() {
    return values.sentinelPassword;
  }

  public int database() {
    return values.database;
  }

  public boolean tls() {
    return values.tls;
  }

  /** The certificates to trust, in place of the JVM's. */
  public @Nullable Path caFile() {
    return values.caFile;
  }

  /** The certificate to show a server that asks for one, and any intermediates after it. */
  public @Nullable Path certFile() {
    return values.certFile;
  }

  /** Null where the key is in {@link #certFile}. */
  public @Nullable Path keyFile() {
    return values.keyFile;
  }

  public String prefix() {
    return values.prefix;
  }

  /** The most that one call waits for Redis, all told. */
  public long timeoutMillis() {
    return values.timeoutMillis;
  }

  @Override
  List<?> all() {
    return Arrays.asList(
        toString(),
        username(),
        password(),
        sentinelUsername(),
        sentinelPassword(),
        caFile(),
        certFile(),
        keyFile(),
        prefix(),
        timeoutMillis());
  }

  /** Where Redis is, with no credentials. */
  @Override
  public String toString() {
    String where =
        (tls() ? "rediss://" : "redis://")
            + String.join(",", nodes())
            + (database() == 0 ? "" : "/" + database());
    return mode() == Mode.SINGLE
        ? where
        : (Words.of(mode()) + " " + master()).trim() + " at " + where;
  }

  /** The defaults, for a reader to overwrite. It must not change once it is handed over. */
  public static final class Draft {
    public Mode mode = Mode.SINGLE;
    public List<String> nodes = Collections.emptyList();
    public String master = "";
    public @Nullable String username;
    public @Nullable String password;
    public @Nullable String sentinelUsername;
    public @Nullable String sentinelPassword;
    public int database;
    public boolean tls;
    public @Nullable Path caFile;
    public @Nullable Path certFile;
    public @Nullable Path keyFile;
    public String prefix = "rl:";
    public long timeoutMillis = 50;
  }
}
