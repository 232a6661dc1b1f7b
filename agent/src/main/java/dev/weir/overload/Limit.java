package dev.weir.overload;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How many calls the strained endpoints may have in flight together.
 *
 * <p>Beyond what the bottleneck can serve at once, more calls in flight only make a longer queue.
 * So the limit is steered to where calls take a little longer than their cost, which is what they
 * take with no queue. That keeps the bottleneck busy. The cost itself changes when a database
 * slows, so now and then the limit drops for one round, in which nothing queues and the cost is
 * measured.
 */
final class Limit {
  /** Calls should take this many times their cost, and the slack. */
  private static final double TARGET = 1.5;

  private static final double SLACK_MILLIS = 25;

  /** A measuring round admits this part of what the bottleneck is thought to serve at once. */
  private static final double MEASURING = 0.6;

  /** Costs that are off by more than this factor have changed. Less may be chance. */
  private static final double CHANGED = 1.5;

  /** An endpoint's own calls outweigh the others' from this many on. */
  private static final int OWN_CALLS = 5;

  private static final double UNKNOWN_START = 16;
  private static final double MEASURE_EVERY_MILLIS = 15_000;
  private static final int MEASURE_EVERY_ROUNDS = 30;
  private static final double MAX = 100_000;

  private final List<Load> loads;
  private double value = 1;
  private Round round;

  /** While costs are measured: how fast each endpoint's calls finished before. */
  private @Nullable Map<Load, Double> ratesBefore;

  private double afterMeasuring;
  private long measuredAt;
  private int rounds;

  /** {@code loads} are the strained endpoints, to which more may be added. */
  Limit(List<Load> loads, long now) {
    this.loads = loads;
    this.round = new Round(now);
  }

  int value() {
    return (int) Math.ceil(value);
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
    Map<Load, Double> rates = rates();
    ratesBefore = null;
    settleAt(inFlightAtTarget(rates), now);
    if (2 * unknown > loads.stream().mapToInt(load -> load.inFlight).sum()) {
      ratesBefore = rates;
      value = Math.max(1, unknown / UNKNOWN_START);
    }
  }

  /** If no more calls come than usual, it is what they wait for that has slowed. */
  private static double slowdownOf(List<Load> joined) {
    Load busiest = Collections.max(joined, Comparator.comparingDouble(load -> load.finishing));
    boolean flooded = joined.stream().anyMatch(load -> load.isFlooded() && load.queues());
    return flooded || busiest.atEntry || !busiest.pace.hasSlowed()
        ? 1
        : busiest.pace.firstLevel() / (busiest.pace.usual() + 1) / CHANGED + 1 - 1 / CHANGED;
  }

  /** Judges a round that is done. {@code reached} says whether the limit held any call back. */
  void steer(long now, boolean reached, int most) {
    double took = 0;
    double cost = 0;
    for (Ticket call : round.calls()) {
      took += call.millis(now);
      cost += requireNonNull(call.load).cost;
    }
    double target = TARGET * cost + SLACK_MILLIS * round.calls().size();
    double error = Math.max(took, Double.MIN_NORMAL) / Math.max(cost, Double.MIN_NORMAL);
    value = Math.min(value, most);
    rounds++;
    if (ratesBefore != null) {
      endMeasuring(ratesBefore, error, now);
    } else if (reached && isCostInDoubt(took / target, now)) {
      ratesBefore = rates();
      value = Math.max(1, MEASURING * value * cost / target);
    } else if (reached) {
      double step = Math.sqrt(target / Math.max(took, target / 4));
      value = Math.max(1, Math.min(MAX, value * step));
      afterMeasuring = Math.max(afterMeasuring, Math.min(value, most));
    }
    if (ratesBefore == null && error < 1 / CHANGED / CHANGED) {
      loads.forEach(load -> load.cost *= error);
    }
    restart(now);
  }

  void restart(long now) {
    round = new Round(now);
  }

  /** It is if calls are far too slow, if cuts have not helped, or if it is long since measured. */
  private boolean isCostInDoubt(double overTarget, long now) {
    return overTarget > 2
        || (overTarget > 1 && value < afterMeasuring / 2)
        || (rounds > MEASURE_EVERY_ROUNDS
            && Millis.between(measuredAt, now) > MEASURE_EVERY_MILLIS);
  }

  private void endMeasuring(Map<Load, Double> rates, double error, long now) {
    boolean changed = error > CHANGED || error < 1 / CHANGED;
    Map<Load, DoubleSummaryStatistics> own =
        round.calls().stream()
            .collect(
                Collectors.groupingBy(
                    call -> requireNonNull(call.load),
                    Collectors.summarizingDouble(call -> call.millis(now))));
    for (Load load : loads) {
      DoubleSummaryStatistics took = own.getOrDefault(load, new DoubleSummaryStatistics());
      double measured =
          (took.getSum() + OWN_CALLS * load.cost * error) / (took.getCount() + OWN_CALLS);
      load.cost = changed ? measured : (load.cost + measured) / 2;
    }
    double busy =
        rates.entrySet().stream().mapToDouble(at -> at.getValue() * at.getKey().cost).sum();
    if (error < 1 / CHANGED && value > 1 && value > MEASURING * busy) {
      // The cut has shortened a queue, and some of that may be left.
      value = Math.max(1, MEASURING * Math.min(value, busy));
    } else {
      ratesBefore = null;
      settleAt(Math.max(value, inFlightAtTarget(rates)), now);
    }
  }

  private void settleAt(double next, long now) {
    value = Math.max(1, Math.min(MAX, next));
    afterMeasuring = value;
    measuredAt = now;
    rounds = 0;
    restart(now);
  }

  private Map<Load, Double> rates() {
    Map<Load, Double> rates = new LinkedHashMap<>();
    loads.forEach(load -> rates.put(load, load.finishing));
    return rates;
  }

  /** By Little's law: calls in flight are their rate times their latency. */
  private static double inFlightAtTarget(Map<Load, Double> rates) {
    return rates.entrySet().stream()
        .mapToDouble(at -> at.getValue() * (TARGET * at.getKey().cost + SLACK_MILLIS))
        .sum();
  }
}
