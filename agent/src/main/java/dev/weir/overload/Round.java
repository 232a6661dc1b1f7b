package dev.weir.overload;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The calls that were admitted under one value of the limit, by which that value is judged. */
final class Round {
  private static final int ENOUGH = 48;
  private static final int FEW = 10;
  private static final double SHORTEST_MILLIS = 150;
  private static final double LONG_MILLIS = 1_000;
  private static final double LEAST_MILLIS = 0.01;

  /** The rest count by their ages, so that one stuck call does not stop the controller. */
  private static final double MOST = 0.9;

  private final long openedAt;
  private final List<Ticket> calls = new ArrayList<>();
  private final int enough;
  private final double longMillis;
  private final IntSummaryStatistics inFlight = new IntSummaryStatistics();
  private boolean closed;
  private int ended;

  /**
   * {@code cost} is what a call takes on average, in milliseconds. A round is hurried while the
   * limit may be far too low.
   */
  Round(long openedAt, double cost, boolean hurried) {
    this.enough = hurried ? ENOUGH / 2 : ENOUGH;
    this.openedAt = openedAt;
    this.longMillis = Math.max(hurried ? LONG_MILLIS / 2 : LONG_MILLIS, 2 * cost);
  }

  void add(Ticket ticket) {
    if (!closed && ticket.startedAt - openedAt >= 0) {
      ticket.round = this;
      calls.add(ticket);
    }
  }

  void ended() {
    ended++;
  }

  void noteInFlight(int count) {
    if (!calls.isEmpty()) {
      inFlight.accept(count);
    }
  }

  /** The mean since its first call. */
  double inFlight() {
    return Math.max(1, inFlight.getAverage());
  }

  boolean isDone(long now) {
    double age = Millis.between(openedAt, now);
    closed |=
        age >= SHORTEST_MILLIS
            && calls.size() >= (age < longMillis ? enough : age < 3 * longMillis ? FEW : 1);
    return closed && ended >= (int) Math.max(1, MOST * calls.size());
  }

  /** Never 0, so that it can be divided by. */
  double mean(ToDoubleFunction<Ticket> millis) {
    return Math.max(LEAST_MILLIS, calls.stream().mapToDouble(millis).average().orElse(0));
  }

  List<Ticket> calls() {
    return calls;
  }
}
