package dev.weir.fleet;

import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.settings.OnFailure;
import dev.weir.rule.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Says what calls get while the shared store fails. The text changes only when the rules do. */
public final class Fallback {
  private static final int MOST_NAMED = 3;

  private Fallback() {}

  /** {@code usual} is the store's own {@code on-failure}. */
  public static String of(Snapshot rules, OnFailure usual) {
    if (!rules.enabled) {
      return "calls go through, as limiting is switched off";
    }
    Map<OnFailure, List<String>> inbound = idsByPolicy(rules, usual, false);
    Map<OnFailure, List<String>> outbound = idsByPolicy(rules, usual, true);
    StringJoiner sentence =
        new StringJoiner("; ").setEmptyValue("no rule that rejects calls depends on it");
    describe("calls ", inbound, "are refused", sentence);
    describe("outbound calls ", outbound, "are not sent", sentence);
    return sentence.toString();
  }

  /** The usual policy comes first. */
  private static Map<OnFailure, List<String>> idsByPolicy(
      Snapshot rules, OnFailure usual, boolean outbound) {
    Map<OnFailure, List<String>> ids =
        new TreeMap<>(
            Comparator.comparing((OnFailure policy) -> policy != usual)
                .thenComparing(Comparator.naturalOrder()));
    for (Rule rule : rules.rules()) {
      boolean needsStore = (rule.counts() || rule.obeysRetryAfter) && !rule.local;
      if (rule.mode() == Mode.ENFORCE && rule.outbound == outbound && needsStore) {
        OnFailure own = rule.onFailure;
        ids.computeIfAbsent(own != null ? own : usual, policy -> new ArrayList<>()).add(rule.id());
      }
    }
    return ids;
  }

  private static void describe(
      String calls, Map<OnFailure, List<String>> ids, String denied, StringJoiner sentence) {
    boolean first = true;
    for (Map.Entry<OnFailure, List<String>> policy : ids.entrySet()) {
      String subject = first ? calls : "under " + named(policy.getValue()) + " they ";
      sentence.add(subject + fate(policy.getKey(), denied));
      first = false;
    }
  }

  private static String named(List<String> ids) {
    return ids.size() > MOST_NAMED ? ids.size() + " rules" : String.join(" and ", ids);
  }

  private static String fate(OnFailure policy, String denied) {
    if (policy == OnFailure.DENY) {
      return denied;
    }
    return policy == OnFailure.LOCAL ? "are counted in each JVM by itself" : "go through unlimited";
  }
}
