package dev.weir.race.overload;

import dev.weir.bench.overload.Page;
import dev.weir.bench.overload.Shop;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What came of one day under one contender, and the figures that follow from it. */
record Outcome(Shape shape, Times times, List<Call> calls, double poolBusy, long incidents) {
  /** The share of customers' calls to these pages that got 200 in time. */
  double served(Predicate<Page> pages) {
    return scored()
        .filter(call -> call.customer && pages.test(call.page))
        .mapToInt(call -> call.served() ? 1 : 0)
        .average()
        .orElse(Double.NaN);
  }

  double score() {
    return served(page -> true);
  }

  /** The score if the slow database spent all of its time on the cheapest calls. */
  double bestOnSlowDatabase() {
    List<Call> cheapestFirst =
        scored().sorted(Comparator.comparingDouble(this::poolSeconds)).toList();
    double left = capacity();
    int served = 0;
    for (Call call : cheapestFirst) {
      left -= poolSeconds(call) * Day.DATABASE_SLOWNESS;
      if (left >= 0) {
        served++;
      }
    }
    return (double) served / cheapestFirst.size();
  }

  /** The share of the pool's time that went into answers for which someone still waited. */
  double usefulWork() {
    return calls.stream()
            .filter(call -> call.served() && isScored(call.due + call.latency))
            .mapToDouble(this::poolSeconds)
            .sum()
        / capacity();
  }

  /** The seconds from the end of the cause to the last call that was refused or went unanswered. */
  double recovery() {
    return calls.stream()
        .filter(call -> !call.served())
        .mapToDouble(call -> call.due - times.relief())
        .reduce(0, Math::max);
  }

  /** The seconds within which 99 in 100 of the scored calls were sent. */
  double senderLag() {
    double[] lags = scored().mapToDouble(call -> call.sentLate).sorted().toArray();
    return lags[lags.length * 99 / 100];
  }

  private Stream<Call> scored() {
    return calls.stream().filter(call -> isScored(call.due));
  }

  private boolean isScored(double second) {
    return second >= times.scored() && second < times.relief();
  }

  private double poolSeconds(Call call) {
    return call.page.needsPool() ? shape.seconds(call.page) : 0;
  }

  private double capacity() {
    return Shop.CONNECTIONS * times.scoredSeconds();
  }
}
