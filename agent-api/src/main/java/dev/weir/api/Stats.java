package dev.weir.api;

import java.util.Collections;
import java.util.List;

/** What Weir has decided in this JVM since it started. Immutable. */
public final class Stats {
  static final Stats NONE = new Stats("none", 0, 0, 0, Collections.emptyList());

  private final String type;
  private final long totalAllowed;
  private final long totalRejected;
  private final long activeKeys;
  private final List<Key> topKeys;

  Stats(String type, long totalAllowed, long totalRejected, long activeKeys, List<Key> topKeys) {
    this.type = type;
    this.totalAllowed = totalAllowed;
    this.totalRejected = totalRejected;
    this.activeKeys = activeKeys;
    this.topKeys = Collections.unmodifiableList(topKeys);
  }

  /**
   * Names the kind of store.
   *
   * @return the store's type, such as {@code memory}; or {@code none} where no agent answers
   */
  public String type() {
    return type;
  }

  /**
   * Counts the calls that a limit covered and let through.
   *
   * @return their number
   */
  public long totalAllowed() {
    return totalAllowed;
  }

  /**
   * Counts the calls that were rejected.
   *
   * @return their number
   */
  public long totalRejected() {
    return totalRejected;
  }

  /**
   * Counts the keys in use.
   *
   * @return their number; or -1 where the store could not count them
   */
  public long activeKeys() {
    return activeKeys;
  }

  /**
   * Lists the busiest keys.
   *
   * @return an unmodifiable list, the busiest first
   */
  public List<Key> topKeys() {
    return topKeys;
  }

  @Override
  public String toString() {
    return type
        + ": "
        + totalAllowed
        + " allowed, "
        + totalRejected
        + " rejected, "
        + (activeKeys < 0 ? "unknown" : String.valueOf(activeKeys))
        + " keys";
  }

  /** One busy key. Immutable. */
  public static final class Key {
    private final String key;
    private final long allowed;
    private final long rejected;

    Key(String key, long allowed, long rejected) {
      this.key = key;
      this.allowed = allowed;
      this.rejected = rejected;
    }

    /**
     * Names the key.
     *
     * @return its text, or its digest if it is long or may be a secret
     */
    public String key() {
      return key;
    }

    /**
     * Counts this key's calls that were let through.
     *
     * @return their number
     */
    public long allowed() {
      return allowed;
    }

    /**
     * Counts this key's calls that were rejected.
     *
     * @return their number
     */
    public long rejected() {
      return rejected;
    }

    @Override
    public String toString() {
      return key + ": " + allowed + " allowed, " + rejected + " rejected";
    }
  }
}
