package dev.weir.soak;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** From one moment to another, in epoch milliseconds: the clock that every process shares. */
record Span(long start, long end) {
  static Span since(long start) {
    return new Span(start, System.currentTimeMillis());
  }

  static Span at(long moment) {
    return new Span(moment, moment);
  }

  /** The most that overlap. One that starts just as another ends does not overlap it. */
  static long mostAtOnce(List<Span> spans) {
    Map<Long, Long> changes = new TreeMap<>();
    for (Span span : spans) {
      changes.merge(span.start, 1L, Long::sum);
      changes.merge(span.end, -1L, Long::sum);
    }
    long open = 0;
    long most = 0;
    for (long change : changes.values()) {
      open += change;
      most = Math.max(most, open);
    }
    return most;
  }

  long millis() {
    return end - start;
  }

  boolean touchesAny(List<Span> others) {
    return others.stream().anyMatch(other -> start <= other.end && other.start <= end);
  }
}
