package dev.weir.rule.settings;

import dev.weir.base.Durations;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where counts are kept. */
public final class StoreSettings extends Settings {
  /** The kind of store. */
  public enum Type {
    MEMORY("JVM"),
    FILE("host"),
    REDIS("fleet");

    private final String scope;

    Type(String scope) {
      this.scope = scope;
    }

    /** Who shares one count: a JVM, a host or the fleet. */
    public String scope() {
      return scope;
    }
  }

  /** The highest {@code sliding-window} limit that fits a slot of the file store. */
  public static final int MAX_SLIDING_IN_FILE = 16;

  public static final StoreSettings DEFAULT =
      new StoreSettings(
          Type.MEMORY, null, OnFailure.ALLOW, Durations.SECOND, 16L << 20, Durations.MINUTE);

  private final Type type;
  private final @Nullable RedisSettings redis;
  private final OnFailure onFailure;
  private final long refreshMillis;
  private final long maxMemoryBytes;
  private final long cleanupMillis;

  public StoreSettings(
      Type type,
      @Nullable RedisSettings redis,
      OnFailure onFailure,
      long refreshMillis,
      long maxMemoryBytes,
      long cleanupMillis) {
    this.type = type;
    this.redis = redis;
    this.onFailure = onFailure;
    this.refreshMillis = refreshMillis;
    this.maxMemoryBytes = maxMemoryBytes;
    this.cleanupMillis = cleanupMillis;
  }

  public Type type() {
    return type;
  }

  /** Null unless the store is Redis. */
  public @Nullable RedisSettings redis() {
    return redis;
  }

  public OnFailure onFailure() {
    return onFailure;
  }

  /** How often dynamic rules are read. */
  public long refreshMillis() {
    return refreshMillis;
  }

  public long maxMemoryBytes() {
    return maxMemoryBytes;
  }

  public long cleanupMillis() {
    return cleanupMillis;
  }

  @Override
  List<?> all() {
    return Arrays.asList(type, redis, onFailure, refreshMillis, maxMemoryBytes, cleanupMillis);
  }

  @Override
  public String toString() {
    if (redis != null) {
      return redis.toString();
    }
    return type == Type.FILE ? "file (this host only)" : "memory (this JVM only)";
  }
}
