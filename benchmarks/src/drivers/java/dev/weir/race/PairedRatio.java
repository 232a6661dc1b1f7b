package dev.weir.race;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** One contender's figure over another's, taken turn by turn. */
public final class PairedRatio {
  private final double[] sorted;
  private final int last;

  PairedRatio(List<Double> ours, List<Double> theirs) {
    sorted =
        IntStream.range(0, ours.size())
            .mapToDouble(i -> ours.get(i) / theirs.get(i))
            .sorted()
            .toArray();
    last = sorted.length - 1;
  }

  public double median() {
    return (sorted[last / 2] + sorted[last - last / 2]) / 2;
  }

  /** Says how far the median can be trusted. */
  public String basis() {
    // The number of turns below the true median is binomial, with a deviation of sqrt(n) / 2.
    int low = (int) Math.floor(last / 2.0 - Math.sqrt(sorted.length));
    String interval =
        low < 0
            ? "too few for an interval"
            : String.format(
                Locale.ROOT, "95%% confidence: %.3f to %.3f", sorted[low], sorted[last - low]);
    return "median of " + sorted.length + " turns (" + interval + ")";
  }
}
