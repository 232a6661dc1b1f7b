package dev.weir.overload;

/**
 * Tells the favoured calls from the rest, and says how many of the rest may be in flight. A call is
 * favoured if it is far better than the typical one that was lately turned away.
 *
 * <p>The limit alone would let a burst of costly calls fill every place in a lull, and keep it for
 * long. So their number is cut whenever the favoured are crowded, and grows again slowly. The
 * gate's lock guards all of this.
 */
final class Favour {
  private static final double FAR = Math.log(2);
  private static final double VERY_FAR = Math.log(8);
  private static final double WEIGHT_OF_ONE = 0.1;
  private static final double CUT = 0.7;
  private static final double SHORTEST_STEP_MILLIS = 200;

  /** Of the typical call that is turned away. NaN until one is. */
  private double priority = Double.NaN;

  private double logWeight;
  private double cost;

  /** How many such calls are in flight. */
  int unfavoured;

  private double mostUnfavoured = Double.POSITIVE_INFINITY;
  private long cutAt;
  private long changedAt;

  Favour(long now) {
    cutAt = now;
  }

  void refused(Claim claim) {
    double part = Double.isNaN(priority) ? 1 : WEIGHT_OF_ONE;
    priority = part == 1 ? claim.priority : priority + part * (claim.priority - priority);
    logWeight += part * (Math.log1p(claim.weight) - logWeight);
    cost += part * (Costs.of(claim.ticket) - cost);
  }

  boolean isFor(Claim claim) {
    double better = priority - claim.priority;
    return better > 0.5 || (better > -0.5 && logWeight - Math.log1p(claim.weight) > FAR);
  }

  /**
   * Whether those being turned away have used many times what this caller has, as a script does.
   */
  boolean dwarfs(Claim claim) {
    return logWeight - Math.log1p(claim.weight) > VERY_FAR;
  }

  boolean hasRoomForUnfavoured(long now) {
    if (unfavoured >= mostUnfavoured && isSettled(changedAt, now)) {
      mostUnfavoured += 1 + mostUnfavoured / 8;
      changedAt = now;
    }
    return unfavoured < mostUnfavoured;
  }

  /** Notes that a favoured call has found few places left. */
  void crowded(long now) {
    changedAt = now;
    if (isSettled(cutAt, now)) {
      mostUnfavoured = Math.max(1, Math.floor(CUT * Math.min(mostUnfavoured, unfavoured)));
      cutAt = now;
    }
  }

  /** A change shows only once the calls from before it have ended. */
  private boolean isSettled(long since, long now) {
    return Millis.between(since, now) > Math.max(SHORTEST_STEP_MILLIS, cost);
  }
}
