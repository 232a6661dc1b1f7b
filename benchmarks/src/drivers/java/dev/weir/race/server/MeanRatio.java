package dev.weir.race.server;

import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.util.ListStatistics;

/**
 * The geometric mean of ratios that are independent of each other, with its 95% confidence interval
 * by Student's t. Fewer than three ratios give no interval, and settle nothing.
 */
record MeanRatio(double mean, double low, double high) {
  static MeanRatio of(List<Double> ratios) {
    ListStatistics logs = new ListStatistics(ratios.stream().mapToDouble(Math::log).toArray());
    double[] interval = logs.getConfidenceIntervalAt(0.95);
    return new MeanRatio(Math.exp(logs.getMean()), Math.exp(interval[0]), Math.exp(interval[1]));
  }

  /** A target is met or missed only if the whole interval lies on one side of it. */
  String verdict(double atLeast) {
    if (low >= atLeast) {
      return "met";
    }
    return high < atLeast ? "MISSED" : "UNSETTLED";
  }

  @Override
  public String toString() {
    return Double.isNaN(low)
        ? String.format(Locale.ROOT, "%.3f (too few for an interval)", mean)
        : String.format(Locale.ROOT, "%.3f (%.3f to %.3f)", mean, low, high);
  }
}
