package dev.weir.fleet;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The busiest keys of each step of the last hour, in bounded space. */
final class KeyTimeline {
  private static final int MOST_IN_OPEN_STEP = 512;
  private static final int MOST_IN_PAST_STEP = 40;

  private final NavigableMap<Long, List<BusyKey>> steps = new TreeMap<>();

  /** Adds the calls that these keys have made since the last sample. */
  void sample(long now, List<BusyKey> gains) {
    long open = Timeline.startOf(now);
    steps.headMap(Timeline.oldest(now)).clear();
    // There are later steps only if the clock has been set back.
    steps.tailMap(open, false).clear();
    steps.replaceAll(
        (time, keys) ->
            time == open || keys.size() <= MOST_IN_PAST_STEP
                ? keys
                : new ArrayList<>(keys.subList(0, MOST_IN_PAST_STEP)));
    if (!gains.isEmpty()) {
      List<BusyKey> keys = new ArrayList<>(steps.getOrDefault(open, Collections.emptyList()));
      keys.addAll(gains);
      steps.put(open, BusyKey.busiest(keys, MOST_IN_OPEN_STEP));
    }
  }

  /** The hour's busiest, step by step. {@code now} is the time of the last sample. */
  List<KeySteps> busiest(long now) {
    List<BusyKey> all = steps.values().stream().flatMap(List::stream).collect(toList());
    return BusyKey.busiest(all, BusyKey.SHOWN).stream()
        .map(key -> stepsOf(key, now))
        .collect(toList());
  }

  private KeySteps stepsOf(BusyKey key, long now) {
    long[] allowed = new long[stepsAgo(steps.firstKey(), now) + 1];
    long[] rejected = new long[allowed.length];
    long owed = 0;
    for (Map.Entry<Long, List<BusyKey>> step : steps.descendingMap().entrySet()) {
      for (BusyKey each : step.getValue()) {
        if (each.key.equals(key.key)) {
          // A call allowed at entry and then rejected at the handler makes a later step negative.
          long net = each.allowed + owed;
          owed = Math.min(0, net);
          allowed[stepsAgo(step.getKey(), now)] = net - owed;
          rejected[stepsAgo(step.getKey(), now)] = each.rejected;
        }
      }
    }
    return new KeySteps(key, allowed, rejected);
  }

  private static int stepsAgo(long time, long now) {
    return (int) ((now - time) / Timeline.STEP_MILLIS);
  }

  /** One key's calls by step, so that old steps can be left out. Its fields are its JSON. */
  static final class KeySteps {
    private final String key;
    private final boolean shared;

    /** The report's own step comes first. */
    private final long[] allowed;

    private final long[] rejected;

    KeySteps(BusyKey key, long[] allowed, long[] rejected) {
      this.key = key.key;
      this.shared = key.shared;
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
}
