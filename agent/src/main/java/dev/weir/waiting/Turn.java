package dev.weir.waiting;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.base.Clock;
import dev.weir.base.Wait;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * One call's wait for a permit: first behind the calls that came earlier, then between its tries.
 *
 * <p>Each call watches the one ahead of it, and leaves by setting a flag. No Error can keep it from
 * that, so a line never waits for a call that has gone.
 */
public final class Turn implements Wait {
  /** The lines of one engine. Calls that wait for the same count stand in the same one. */
  public static final class Lines {
    private final ConcurrentMap<String, Turn> lastInLine = new ConcurrentHashMap<>();

    /** Forgets the lines whose last calls could not tidy up. */
    public void sweep() {
      lastInLine.keySet().forEach(this::tidy);
    }

    private void tidy(String line) {
      lastInLine.computeIfPresent(line, (name, last) -> firstPresent(last));
    }
  }

  /** Its owner writes this directly, and then calls {@link #leave}, which an Error may prevent. */
  public volatile boolean gone;

  private final Lines lines;
  private final String line;
  private final long maxMillis;
  private final Clock clock;
  private volatile @Nullable Turn ahead;
  private volatile @Nullable Runnable wakeBehind;
  private boolean joined;
  private boolean trying;
  private boolean cutShort;
  private long joinedAt;
  private long nextTryAt;
  private long waitedMillis;

  /**
   * It joins the line when it is first waited for. After {@code maxMillis} it tries out of turn.
   */
  public Turn(Lines lines, String line, long maxMillis, Clock clock) {
    this.lines = lines;
    this.line = line;
    this.maxMillis = maxMillis;
    this.clock = clock;
  }

  @Override
  public long nanosLeft(Runnable wake) {
    if (cutShort) {
      return 0;
    }
    if (trying) {
      return Math.max(0, nextTryAt - clock.nanos());
    }
    if (joined) {
      waitedMillis = NANOSECONDS.toMillis(clock.nanos() - joinedAt);
    } else {
      join();
    }
    for (Turn next = nextAhead(); next != null && waitedMillis < maxMillis; next = nextAhead()) {
      next.wakeBehind = wake;
      if (!next.gone) {
        return MILLISECONDS.toNanos(maxMillis - waitedMillis);
      }
    }
    trying = true;
    nextTryAt = clock.nanos();
    return 0;
  }

  /** Sets the next try this far ahead. False if the whole wait would then pass {@code patience}. */
  public boolean tryAgainIn(long millis, long patience) {
    waitedMillis += millis;
    nextTryAt = clock.nanos() + MILLISECONDS.toNanos(millis);
    return !cutShort && waitedMillis <= patience;
  }

  /** Ends the wait, so that the next try is the last. */
  void cutShort() {
    cutShort = true;
  }

  /** Lets the call behind it go on. */
  public void leave() {
    Runnable wake = wakeBehind;
    if (wake != null) {
      wake.run();
    }
    lines.tidy(line);
  }

  private void join() {
    joined = true;
    lines.lastInLine.compute(
        line,
        (name, last) -> {
          ahead = last;
          return this;
        });
    joinedAt = clock.nanos();
  }

  private @Nullable Turn nextAhead() {
    Turn next = firstPresent(ahead);
    ahead = next;
    return next;
  }

  /** That call, or the nearest ahead of it that has not gone. */
  private static @Nullable Turn firstPresent(@Nullable Turn from) {
    Turn turn = from;
    while (turn != null && turn.gone) {
      turn = turn.ahead;
    }
    return turn;
  }
}
