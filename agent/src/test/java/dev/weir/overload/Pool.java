package dev.weir.overload;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;

/** Threads or connections, with a queue in which the first to come is served first. */
final class Pool {
  final int size;
  double slowdown = 1;

  private final Events events;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private int taken;
  private double changedAt;
  private double busyMillis;

  Pool(int size, Events events) {
    this.size = size;
    this.events = events;
  }

  void take(Runnable then) {
    if (taken < size) {
      busyMillis();
      taken++;
      then.run();
    } else {
      waiting.add(then);
    }
  }

  void giveBack() {
    if (waiting.isEmpty()) {
      busyMillis();
      taken--;
    } else {
      events.in(0, waiting.remove());
    }
  }

  /** Gives back what has been taken, after so long. */
  void keep(double millis, Runnable then) {
    events.in(
        millis * slowdown,
        () -> {
          giveBack();
          then.run();
        });
  }

  /** A call that is cancelled while it waits gives its turn to the next. */
  void use(double millis, BooleanSupplier cancelled, Runnable then) {
    take(() -> keep(cancelled.getAsBoolean() ? 0 : millis, then));
  }

  /** Summed over all that it holds, since start. */
  double busyMillis() {
    busyMillis += taken * (events.now() - changedAt);
    changedAt = events.now();
    return busyMillis;
  }
}
