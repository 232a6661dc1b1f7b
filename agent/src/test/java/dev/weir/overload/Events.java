package dev.weir.overload;

import dev.weir.base.Clock;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A clock that jumps from one planned event to the next. */
final class Events implements Clock {
  private record Event(long at, long order, Runnable action) {}

  private final PriorityQueue<Event> planned =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
  private long now;
  private long count;
  private long frozenUntil;

  @Override
  public long millis() {
    return now / 1_000_000;
  }

  @Override
  public long nanos() {
    return now;
  }

  double now() {
    return now / 1e6;
  }

  void in(double millis, Runnable action) {
    planned.add(new Event(now + (long) (millis * 1e6), count++, action));
  }

  /** Whatever falls due in this time happens at its end, as in a JVM that stands still. */
  void freeze(double millis) {
    frozenUntil = now + (long) (millis * 1e6);
  }

  void run(double millis) {
    long end = now + (long) (millis * 1e6);
    while (!planned.isEmpty() && Math.max(planned.peek().at, frozenUntil) <= end) {
      Event next = planned.remove();
      now = Math.max(Math.max(now, next.at), frozenUntil);
      next.action.run();
    }
    now = end;
  }
}
