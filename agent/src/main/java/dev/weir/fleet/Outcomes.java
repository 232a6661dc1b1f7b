package dev.weir.fleet;

import dev.weir.stats.RuleOutcomes;

/** What one rule has decided, in one JVM or several. */
public final class Outcomes {
  public static final Outcomes NONE = new Outcomes(0, 0, 0, 0, 0);

  public final long allowed;
  public final long rejected;
  public final long shadow;
  public final long failedOpen;

  /** Calls for which its condition failed. */
  public final long unmet;

  Outcomes(long allowed, long rejected, long shadow, long failedOpen, long unmet) {
    this.allowed = allowed;
    this.rejected = rejected;
    this.shadow = shadow;
    this.failedOpen = failedOpen;
    this.unmet = unmet;
  }

  @SuppressWarnings("UnusedMethod") // For Gson.
  private Outcomes() {
    this(0, 0, 0, 0, 0);
  }

  public static Outcomes of(RuleOutcomes live) {
    return new Outcomes(
        live.allowed(), live.rejected(), live.shadow(), live.failedOpen(), live.unmet());
  }

  Outcomes plus(Outcomes other) {
    return new Outcomes(
        allowed + other.allowed,
        rejected + other.rejected,
        shadow + other.shadow,
        failedOpen + other.failedOpen,
        unmet + other.unmet);
  }
}
