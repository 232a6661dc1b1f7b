package dev.weir.rule.settings;

import dev.weir.base.Words;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to reach Redis. Nothing here has been looked up or connected to. */
public final class RedisSettings {
  /** What the nodes are. */
  public enum Mode {
    SINGLE,
    SENTINEL,
    CLUSTER
  }

  private final Builder values;

  private RedisSettings(Builder values) {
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

  private List<?> all() {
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

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RedisSettings && ((RedisSettings) other).all().equals(all());
  }

  @Override
  public int hashCode() {
    return all().hashCode();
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

  /** Starts from the defaults. Not to be used after {@link #build}. */
  public static final class Builder {
    private Mode mode = Mode.SINGLE;
    private List<String> nodes = Collections.emptyList();
    private String master = "";
    private @Nullable String username;
    private @Nullable String password;
    private @Nullable String sentinelUsername;
    private @Nullable String sentinelPassword;
    private int database;
    private boolean tls;
    private @Nullable Path caFile;
    private @Nullable Path certFile;
    private @Nullable Path keyFile;
    private String prefix = "rl:";
    private long timeoutMillis = 50;

    public Builder nodes(Mode mode, List<String> nodes) {
      this.mode = mode;
      this.nodes = nodes;
      return this;
    }

    public Builder master(String master) {
      this.master = master;
      return this;
    }

    public Builder username(String username) {
      this.username = username;
      return this;
    }

    public Builder password(String password) {
      this.password = password;
      return this;
    }

    public Builder sentinelUsername(String sentinelUsername) {
      this.sentinelUsername = sentinelUsername;
      return this;
    }

    public Builder sentinelPassword(String sentinelPassword) {
      this.sentinelPassword = sentinelPassword;
      return this;
    }

    public Builder database(int database) {
      this.database = database;
      return this;
    }

    public Builder tls(boolean tls) {
      this.tls = tls;
      return this;
    }

    public Builder caFile(Path caFile) {
      this.caFile = caFile;
      return this;
    }

    public Builder certFile(Path certFile) {
      this.certFile = certFile;
      return this;
    }

    public Builder keyFile(Path keyFile) {
      this.keyFile = keyFile;
      return this;
    }

    public Builder prefix(String prefix) {
      this.prefix = prefix;
      return this;
    }

    public Builder timeoutMillis(long timeoutMillis) {
      this.timeoutMillis = timeoutMillis;
      return this;
    }

    public RedisSettings build() {
      return new RedisSettings(this);
    }
  }
}
