package dev.weir.limit;

/**
 * A family of counts, one for each key. Its identity leaves the limit out, so that counts outlive a
 * change of limit but not a change of algorithm, window or {@code by}.
 */
public final class Counter {
  private final String ruleId;
  private final String route;
  private final String by;
  private final Algorithm algorithm;
  private final Window window;
  private final String identity;

  /**
   * {@code route} is empty where all routes share the counts; {@code by} says what the keys are.
   */
  public Counter(String ruleId, String route, String by, Algorithm algorithm, Window window) {
    this.ruleId = ruleId;
    this.route = route;
    this.by = by;
    this.algorithm = algorithm;
    this.window = window;
    // Interned, so that a look-up after a reload still compares one reference.
    this.identity =
        (ruleId + '\0' + route + '\0' + by + '\0' + algorithm + '\0' + window.millis()).intern();
  }

  public String ruleId() {
    return ruleId;
  }

  public String route() {
    return route;
  }

  public String by() {
    return by;
  }

  public Algorithm algorithm() {
    return algorithm;
  }

  public Window window() {
    return window;
  }

  /** Equal for two counters exactly when they share their counts. */
  public String identity() {
    return identity;
  }
}
