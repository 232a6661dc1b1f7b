package dev.weir.engine;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes callers that wait for the same quota take turns, in the order they came.
 *
 * <p>Each caller watches the one ahead of it, and leaves by setting a flag. No Error can keep it
 * from that, so a line never waits for a caller who has gone.
 */
final class WaitingLines {
  /** A caller looks again this often, in case the one ahead could not wake it. */
  private static final long LOOK_MILLIS = 100;

  private final ConcurrentMap<String, Caller> lastInLine = new ConcurrentHashMap<>();

  /** Runs {@code turn} once those ahead have left, or when {@code millis} are up. */
  void queue(String identity, long millis, Sleeper sleeper, Turn turn) throws InterruptedException {
    Caller caller = new Caller(sleeper);
    try {
      lastInLine.compute(identity, (key, last) -> caller.standBehind(last));
      turn.take(caller.awaitTurn(millis));
    } finally {
      caller.gone = true;
      caller.wakeNext();
      tidy(identity);
    }
  }

  /** Forgets the lines whose last callers could not tidy up. */
  void sweep() {
    lastInLine.keySet().forEach(this::tidy);
  }

  private void tidy(String identity) {
    lastInLine.computeIfPresent(identity, (key, last) -> Caller.firstPresent(last));
  }

  /** What a caller does at the head of the line. */
  interface Turn {
    void take(long millisLeft) throws InterruptedException;
  }

  private static final class Caller {
    private final Sleeper sleeper;
    private volatile @Nullable Caller ahead;
    private volatile @Nullable Sleeper behind;

    /** Not private, since Java 8 would then write it through a generated method. */
    volatile boolean gone;

    Caller(Sleeper sleeper) {
      this.sleeper = sleeper;
    }

    Caller standBehind(@Nullable Caller last) {
      ahead = last;
      return this;
    }

    /** Returns the time left, which is 0 if the turn did not come. */
    long awaitTurn(long millis) throws InterruptedException {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      long start = System.nanoTime();
      long left = millis;
      for (Caller next = nextAhead(); next != null; next = nextAhead()) {
        next.behind = sleeper;
        if (left <= 0 || (!next.gone && !sleeper.doze(Math.min(left, LOOK_MILLIS)))) {
          return 0;
        }
        left = millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      }
      return Math.max(0, left);
    }

    private @Nullable Caller nextAhead() {
      Caller next = firstPresent(ahead);
      ahead = next;
      return next;
    }

    void wakeNext() {
      Sleeper next = behind;
      if (next != null) {
        next.wake();
      }
    }

    /** That caller, or the nearest ahead of it that has not gone. */
    static @Nullable Caller firstPresent(@Nullable Caller from) {
      Caller caller = from;
      while (caller != null && caller.gone) {
        caller = caller.ahead;
      }
      return caller;
    }
  }
}
