package dev.weir.fleet;

/** One key's calls in each step up to a report's, so that they leave the hour as the steps do. */
final class KeySteps {
  private final String key;
  private final boolean shared;

  /** The report's own step comes first. */
  private final long[] allowed;

  private final long[] rejected;

  KeySteps(BusyKey key, long[] allowed, long[] rejected) {
    this.key = key.key();
    this.shared = key.shared();
    this.allowed = allowed;
    this.rejected = rejected;
  }

  @SuppressWarnings("UnusedMethod") // For Gson.
  private KeySteps() {
    this(new BusyKey("", false, 0, 0), new long[0], new long[0]);
  }

  /** Its calls in the hour up to {@code now}, where the report was made at {@code seen}. */
  BusyKey within(long seen, long now) {
    return new BusyKey(key, shared, sum(allowed, seen, now), sum(rejected, seen, now));
  }

  private static long sum(long[] counts, long seen, long now) {
    long sum = 0;
    for (int i = 0; i < counts.length; i++) {
      long time = Timeline.startOf(seen) - i * Timeline.STEP_MILLIS;
      sum += time >= Timeline.oldest(now) && time <= now ? counts[i] : 0;
    }
    return sum;
  }
}
