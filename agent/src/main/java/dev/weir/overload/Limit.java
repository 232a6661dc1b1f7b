package dev.weir.overload;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How many calls the strained endpoints may have in flight together.
 *
 * <p>Beyond what the bottleneck can serve at once, more calls in flight only make a longer queue.
 * So the limit is steered to where calls take a little longer than their cost, which is what they
 * take with no queue. That keeps the bottleneck busy.
 *
 * <p>The cost itself changes when a database slows. When it is in doubt, the limit is halved for a
 * round. If latency falls, it was a queue. If it does not, it is the cost.
 */
final class Limit {
  /** Calls should take this many times their cost, and the slack. */
  private static final double TARGET = 1.5;

  private static final double SLACK_MILLIS = 10;

  /** Latencies that differ by less than this factor may differ by chance. */
  private static final double CHANCE = 1.25;

  /**
   * What the other endpoints' calls say of an endpoint's cost weighs as much as this many of its
   * own.
   */
  private static final int OWN_CALLS = 1;

  /** With no usual latency to go by, it starts at this part of the calls in flight. */
  private static final double BLIND_START = 0.125;

  private static final double CHECK_MILLIS = 10_000;
  private static final int CHECK_ROUNDS = 20;
  private static final double MAX = 100_000;

  private final List<Load> loads;
  private double value = 1;
  private Round round;
  private boolean blind;
  private boolean sawQueue = true;

  /** While the limit is halved: its value before. Otherwise 0. */
  private double valueBefore;

  /** The latency before it was halved, in costs. */
  private double delayBefore;

  private double highest;
  private long checkedAt;
  private int rounds;
  private int checksPassed;

  /** {@code loads} are the strained endpoints, to which more may be added. */
  Limit(List<Load> loads, long now) {
    this.loads = loads;
    this.round = new Round(now, 0);
  }

  int value() {
    return (int) Math.ceil(value);
  }

  boolean sawQueue() {
    return sawQueue;
  }

  boolean isHalved() {
    return valueBefore > 0;
  }

  Round round() {
    return round;
  }

  /** Starts afresh, since these endpoints have joined. */
  void join(List<Load> joined, long now) {
    double slowdown = slowdownOf(joined);
    double unknown = 0;
    for (Load load : joined) {
      boolean known = load.pace.knowsUsual();
      load.cost = known ? load.pace.usual() * slowdown : load.present();
      unknown += known ? 0 : load.inFlight;
    }
    blind = 2 * unknown > loads.stream().mapToInt(load -> load.inFlight).sum();
    checksPassed = 0;
    // By Little's law, the calls in flight are their rate times their latency.
    double atTarget = loads.stream().mapToDouble(load -> load.finishing * target(load.cost)).sum();
    settleAt(blind ? Math.max(2, BLIND_START * unknown) : atTarget, now);
    restart(now);
  }

  /**
   * If no more calls come than usual, it is what they wait for that has slowed. The first slow
   * calls show by how much, though they have queued a little too.
   */
  private static double slowdownOf(List<Load> joined) {
    Load busiest = Collections.max(joined, Comparator.comparingDouble(load -> load.finishing));
    boolean flooded = joined.stream().anyMatch(Load::isFlooded);
    return flooded || busiest.atEntry || !busiest.pace.hasSlowed()
        ? 1
        : Math.max(1, busiest.pace.firstLevel() / target(busiest.pace.usual()));
  }

  /**
   * Judges a round that is done.
   *
   * @param reached whether the limit has held any call back
   * @param most the highest limit that the server's threads allow
   */
  void steer(long now, boolean reached, int most) {
    double ownCost = round.mean(call -> requireNonNull(call.load).cost);
    // A queue adds the same wait to every call, which would look huge in a round of cheap ones.
    double cost = Math.max(ownCost, meanCost());
    double took = round.mean(call -> call.millis(now)) + cost - ownCost;
    value = Math.min(value, most);
    rounds++;
    sawQueue = took > CHANCE * cost + SLACK_MILLIS;
    if (isHalved()) {
      judgeHalving(took, cost, now);
    } else if (reached && (blind || isCostInDoubt(took / target(cost), now))) {
      halve(took / cost);
    } else if (took < cost / 2) {
      measureCosts(now);
      value = bounded(reached ? value * TARGET : value);
    } else if (reached) {
      double step = Math.min(2, target(cost) / took);
      // Near the target, much of the difference is chance.
      value = bounded(value * (took < CHANCE * cost ? step : Math.sqrt(step)));
      highest = Math.max(highest, Math.min(value, most));
    }
    restart(now);
  }

  void restart(long now) {
    round = new Round(now, meanCost());
  }

  /** A cost above the usual latency may hold a part of the queue, so it is checked now and then. */
  private boolean isCostInDoubt(double overTarget, long now) {
    int patience = 1 << Math.min(checksPassed, 3);
    return overTarget > TARGET
        || (overTarget > 1 && value < highest / 2)
        || (rounds > patience * CHECK_ROUNDS
            && Millis.between(checkedAt, now) > patience * CHECK_MILLIS
            && !loads.stream().allMatch(load -> load.cost < CHANCE * load.pace.usual()));
  }

  private void halve(double delay) {
    valueBefore = value;

    delayBefore = delay;
    value = Math.max(1, Math.floor(Math.min(round.inFlight(), value) / 2));
  }

  private void judgeHalving(double took, double cost, long now) {
    double delay = took / cost;
    double fall = Math.min(1, delay / delayBefore);
    boolean asExpected = !blind && delay < CHANCE && delay > 1 / CHANCE;
    if (!asExpected && value > 1 && fall < 1 / TARGET) {
      halve(delay);
      return;
    }
    checksPassed = asExpected ? checksPassed + 1 : 0;
    blind = false;
    measureCosts(now);
    // With no queue, this many calls would finish as fast as they did before the halving.
    settleAt(valueBefore * fall * target(took) / took, now);
  }

  /** Takes the round's latencies as costs. Endpoints with few calls in it follow the others. */
  private void measureCosts(long now) {
    double delay =
        round.mean(call -> call.millis(now)) / round.mean(call -> requireNonNull(call.load).cost);
    Map<Load, DoubleSummaryStatistics> own =
        round.calls().stream()
            .collect(
                Collectors.groupingBy(
                    call -> requireNonNull(call.load),
                    Collectors.summarizingDouble(call -> call.millis(now))));
    for (Load load : loads) {
      DoubleSummaryStatistics took = own.getOrDefault(load, new DoubleSummaryStatistics());
      double measured =
          (took.getSum() + OWN_CALLS * load.cost * delay) / (took.getCount() + OWN_CALLS);
      load.cost =
          load.pace.knowsUsual() && !load.pace.isFarQuicker(measured)
              ? Math.max(measured, load.pace.usual())
              : measured;
    }
  }

  /** Of the calls that have lately finished. */
  double meanCost() {
    double calls = loads.stream().mapToDouble(load -> load.finishing).sum();
    return calls == 0
        ? 0
        : loads.stream().mapToDouble(load -> load.finishing * load.cost).sum() / calls;
  }

  private void settleAt(double next, long now) {
    value = bounded(next);
    valueBefore = 0;
    highest = value;
    checkedAt = now;
    rounds = 0;
  }

  private static double target(double cost) {
    return TARGET * cost + SLACK_MILLIS;
  }

  private static double bounded(double limit) {
    return Math.max(1, Math.min(MAX, limit));
  }
}
