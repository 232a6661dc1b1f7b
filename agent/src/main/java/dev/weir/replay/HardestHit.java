package dev.weir.replay;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The keys that one rule rejected most. Past a bound it forgets those that it rejected least. */
final class HardestHit {
  private static final int MAX_KEYS = 20_000;
  private static final int SHOWN = 10;

  private final Map<String, Long> rejections = new HashMap<>();
  private boolean complete = true;

  void count(String key) {
    rejections.merge(key, 1L, Long::sum);
    if (rejections.size() > MAX_KEYS) {
      complete = false;
      long median = rejections.values().stream().sorted().skip(MAX_KEYS / 2).findFirst().orElse(0L);
      rejections.values().removeIf(count -> count <= median);
    }
  }

  /** Whether no key was forgotten. If some were, the counts are lower bounds. */
  boolean complete() {
    return complete;
  }

  int keys() {
    return complete ? rejections.size() : MAX_KEYS;
  }

  List<Map.Entry<String, Long>> top() {
    return rejections.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue(Comparator.reverseOrder())
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(SHOWN)
        .collect(Collectors.toList());
  }
}
