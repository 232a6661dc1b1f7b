package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.config.dynamic.DynamicRules;

/** Reads the dynamic entries every {@code refresh}, but at once at first and after a failure. */
final class DynamicPoll implements Runnable {
  private static final long TICK_MILLIS = 250;

  private final DynamicRules rules;
  private final long refreshMillis;
  private final Clock clock;
  private long readAt;
  private boolean upToDate;

  DynamicPoll(DynamicRules rules, long refreshMillis, Clock clock) {
    this.rules = rules;
    this.refreshMillis = refreshMillis;
    this.clock = clock;
  }

  /** How often to call {@link #run}. */
  long tickMillis() {
    return Math.min(refreshMillis, TICK_MILLIS);
  }

  @Override
  public void run() {
    long now = clock.millis();
    if (!upToDate || Math.abs(now - readAt) >= refreshMillis) {
      readAt = now;
      upToDate = rules.refresh();
    }
  }
}
