package dev.weir.limit;

import dev.weir.base.Words;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** How calls are counted against a limit. */
public enum Algorithm {
  FIXED_WINDOW,
  SLIDING_WINDOW,
  TOKEN_BUCKET,
  /** The calls in flight. A rule asks for it with {@code concurrency}, not by this name. */
  CONCURRENCY;

  /** Those that a rule's {@code algorithm} can name. */
  public static final List<Algorithm> RATES =
      Collections.unmodifiableList(Arrays.asList(FIXED_WINDOW, SLIDING_WINDOW, TOKEN_BUCKET));

  /** The state of a key that has made no call. */
  public Meter newMeter() {
    switch (this) {
      case FIXED_WINDOW:
        return new FixedWindow();
      case SLIDING_WINDOW:
        return new SlidingWindow();
      case TOKEN_BUCKET:
        return new TokenBucket();
      default:
        return new CallsInFlight();
    }
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
