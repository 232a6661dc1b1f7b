package dev.weir.stats;

import java.util.List;

/** The calls in this JVM that a rule or the API covered, since start. */
public final class Stats {
  /** The kind of store. */
  public final String type;

  public final long totalAllowed;
  public final long totalRejected;
  public final long activeKeys;

  /** The ten busiest, busiest first. A quota that all callers share stands under its rule's id. */
  public final List<Key> topKeys;

  public Stats(
      String type, long totalAllowed, long totalRejected, long activeKeys, List<Key> topKeys) {
    this.type = type;
    this.totalAllowed = totalAllowed;
    this.totalRejected = totalRejected;
    this.activeKeys = activeKeys;
    this.topKeys = topKeys;
  }

  /** One key's calls since it became one of the few hundred that are tracked. */
  public static final class Key {
    public final String key;
    public final long allowed;
    public final long rejected;

    Key(String key, long allowed, long rejected) {
      this.key = key;
      this.allowed = allowed;
      this.rejected = rejected;
    }

    long calls() {
      return allowed + rejected;
    }
  }
}
