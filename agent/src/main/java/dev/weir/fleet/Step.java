package dev.weir.fleet;

/** The calls that a rule covered during one step of the timeline. */
public final class Step {
  public static final int SECONDS = 30;

  private final long time;
  private final long allowed;
  private final long rejected;
  private final long shadow;

  Step(long time, long allowed, long rejected, long shadow) {
    this.time = time;
    this.allowed = allowed;
    this.rejected = rejected;
    this.shadow = shadow;
  }

  @SuppressWarnings("UnusedMethod") // For Gson.
  private Step() {
    this(0, 0, 0, 0);
  }

  /** When it begins, in epoch milliseconds. */
  public long time() {
    return time;
  }

  public long allowed() {
    return allowed;
  }

  public long rejected() {
    return rejected;
  }

  /** Allowed calls that a rule in shadow would have rejected. */
  public long shadow() {
    return shadow;
  }

  Step plus(Step other) {
    return new Step(
        time, allowed + other.allowed, rejected + other.rejected, shadow + other.shadow);
  }
}
