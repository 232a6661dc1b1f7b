package dev.weir.fleet;

import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.settings.OnFailure;
import dev.weir.rule.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Says what calls get while the shared store fails. The text changes only when the rules do. */
public final class Fallback {
  private static final int MOST_NAMED = 3;

  private Fallback() {}

  /** {@code usual} is the store's own {@code on-failure}. */
  public static String of(Snapshot rules, OnFailure usual) {
    if (!rules.enabled) {
      return "calls go through, as limiting is switched off";
    }
    Map<OnFailure, List<String>> ids = new EnumMap<>(OnFailure.class);
    for (Rule rule : rules.rules()) {
      if (rule.mode() == Mode.ENFORCE && rule.counts() && !rule.local) {
        OnFailure own = rule.onFailure;
        ids.computeIfAbsent(own != null ? own : usual, policy -> new ArrayList<>()).add(rule.id());
      }
    }
    if (ids.isEmpty()) {
      return "no rule that rejects calls depends on it";
    }
    List<OnFailure> policies = new ArrayList<>(ids.keySet());
    policies.sort(Comparator.comparing(policy -> policy != usual));
    StringJoiner sentence = new StringJoiner("; ").add("calls " + fate(policies.get(0)));
    ids.remove(policies.get(0));
    ids.forEach((policy, some) -> sentence.add("under " + named(some) + " they " + fate(policy)));
    return sentence.toString();
  }

  private static String named(List<String> ids) {
    return ids.size() > MOST_NAMED ? ids.size() + " rules" : String.join(" and ", ids);
  }

  private static String fate(OnFailure policy) {
    if (policy == OnFailure.DENY) {
      return "are refused with 503";
    }
    return policy == OnFailure.LOCAL ? "are counted in each JVM by itself" : "go through unlimited";
  }
}
