package dev.weir.soak;

import java.util.OptionalLong;

/** One reading of a JVM's metrics. */
record Metrics(String text) {
  /** A counter that is absent has counted nothing. */
  long counter(String series) {
    return find(series).orElse(0);
  }

  long decisions(String rule, String outcome) {
    return counter("weir_decisions_total{outcome=\"%s\",rule=\"%s\"}".formatted(outcome, rule));
  }

  /** A gauge that is absent must not pass for one that reads 0. */
  long gauge(String series) {
    return find(series).orElseThrow(() -> new IllegalStateException("The metrics lack " + series));
  }

  OptionalLong find(String series) {
    return text.lines()
        .filter(line -> line.startsWith(series + " "))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(series.length())))
        .findFirst();
  }
}
