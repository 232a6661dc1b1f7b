package dev.weir.fleet;

/** The calls that a rule covered during one step of the timeline. */
public final class Step {
  public static final int SECONDS = 30;

  /** When it begins, in epoch milliseconds. */
  public final long time;

  public final long allowed;
  public final long rejected;

  /** Allowed calls that a rule in shadow would have rejected. */
  public final long shadow;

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

  Step plus(Step other) {
    return new Step(
        time, allowed + other.allowed, rejected + other.rejected, shadow + other.shadow);
  }
}
