package dev.weir.replay;

import dev.weir.limit.Rate;
import dev.weir.limit.Window;
import org.jspecify.annotations.Nullable;

/** How the peaks of one limit's clients are spread. */
final class Peaks {
  final long windowMillis;
  final long clients;

  /** Whether all but the highest come from a sample of the clients. */
  final boolean estimated;

  final int median;
  final int p99;
  final int highest;

  private final int ceiling;

  /**
   * The sample is sorted, and holds one client in 2^halvings. Counting stopped past the ceiling.
   */
  Peaks(long windowMillis, int[] sample, int halvings, int highest, int ceiling) {
    this.windowMillis = windowMillis;
    this.clients = Math.max((long) sample.length << halvings, Math.min(highest, 1));
    this.estimated = halvings > 0;
    this.highest = highest;
    this.median = percentile(sample, 50);
    this.p99 = percentile(sample, 99);
    this.ceiling = ceiling;
  }

  /** The least value that so many in a hundred do not exceed. */
  private int percentile(int[] sorted, int percent) {
    return sorted.length == 0
        ? highest
        : sorted[(int) (((long) sorted.length * percent - 1) / 100)];
  }

  /** Whether a peak may have been higher than it was counted. */
  boolean capped(int peak) {
    return peak > ceiling;
  }

  /** The lowest limit that would have left 99% of the clients untouched, if it is known. */
  @Nullable Rate safeLimit() {
    return capped(p99) ? null : new Rate(p99, new Window(windowMillis));
  }
}
