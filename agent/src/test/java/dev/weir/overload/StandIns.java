package dev.weir.overload;

import java.util.ArrayDeque;
import java.util.Deque;

/** Threads that never run, and stand for those of simulated calls that wait their turn. */
final class StandIns {
  /** One that many calls have come on. */
  final Thread shared = queueing();

  private final Deque<Thread> spare = new ArrayDeque<>();

  Thread take() {
    return spare.isEmpty() ? queueing() : spare.pop();
  }

  void giveBack(Thread thread) {
    spare.push(thread);
  }

  private static Thread queueing() {
    return new Thread() {
      @Override
      public State getState() {
        return State.BLOCKED;
      }
    };
  }
}
