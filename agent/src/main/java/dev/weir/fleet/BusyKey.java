package dev.weir.fleet;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One of the busiest keys, and its calls. */
public final class BusyKey {
  static final int SHOWN = 10;

  public final String key;

  /** Whether the key is a rule's id, which stands for all its callers. 1.0's JSON lacks it. */
  public final transient boolean shared;

  public final long allowed;
  public final long rejected;

  BusyKey(String key, boolean shared, long allowed, long rejected) {
    this.key = key;
    this.shared = shared;
    this.allowed = allowed;
    this.rejected = rejected;
  }

  @SuppressWarnings("UnusedMethod") // For Gson.
  private BusyKey() {
    this("", false, 0, 0);
  }

  /** The ids of the rules whose callers all share a quota. Each is counted as a key. */
  public static Set<String> sharedUnder(Snapshot rules) {
    return Stream.concat(rules.rules().stream(), Stream.of(rules.overload.rule))
        .filter(rule -> rule.keyParts().isEmpty())
        .map(Rule::id)
        .collect(toSet());
  }

  /** Adds up each key's calls, and gives the busiest first. */
  static List<BusyKey> busiest(List<BusyKey> keys, int most) {
    Map<String, BusyKey> sums = new HashMap<>();
    keys.forEach(key -> sums.merge(key.key, key, BusyKey::plus));
    return sums.values().stream()
        .filter(key -> key.allowed != 0 || key.rejected != 0)
        .sorted(Comparator.comparingLong(BusyKey::calls).reversed().thenComparing(one -> one.key))
        .limit(most)
        .collect(toList());
  }

  private long calls() {
    return allowed + rejected;
  }

  private BusyKey plus(BusyKey other) {
    return new BusyKey(
        key, shared || other.shared, allowed + other.allowed, rejected + other.rejected);
  }
}
