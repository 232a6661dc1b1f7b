package dev.weir.overload;

/** The controller reads the clock in nanoseconds, and reckons in milliseconds. */
final class Millis {
  private static final double NANOS = 1e6;

  private Millis() {}

  static double between(long fromNanos, long toNanos) {
    return (toNanos - fromNanos) / NANOS;
  }

  /** Moves a running mean towards a value that has held for {@code passed} milliseconds. */
  static double smooth(double mean, double value, double passed, double memory) {
    return mean + (value - mean) * passed / (passed + memory);
  }
}
