package dev.weir.inventory;

import dev.weir.base.Health;
import dev.weir.base.Words;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.pattern.TargetPattern;
import dev.weir.rule.pattern.UriPattern;
import dev.weir.rule.snapshot.Snapshot;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Warns of rules that match no known endpoint or application, and so limit nothing. */
public final class UnmatchedRules {
  /** A container starts its applications one after another. */
  private static final long SETTLE_MILLIS = 3_000;

  /** Each costs a comparison with every name. */
  private static final int MAX_WARNINGS = 50;

  private final Health health;
  private Set<String> standing = Collections.emptySet();
  private Set<String> names = Collections.emptySet();
  private Set<String> contextPaths = Collections.emptySet();
  private long namesSince;
  private @Nullable Snapshot reviewed;

  public UnmatchedRules(Health health) {
    this.health = health;
  }

  /** Compares the rules with the names, once there are some and they have held still. */
  public void review(Snapshot rules, Set<String> known, Set<String> deployed, long now) {
    if (!known.equals(names) || !deployed.equals(contextPaths)) {
      names = known;
      contextPaths = deployed;
      namesSince = now;
      reviewed = null;
    }
    if (rules == reviewed || Math.abs(now - namesSince) < SETTLE_MILLIS) {
      return;
    }
    reviewed = rules;
    Map<String, String> warnings =
        names.isEmpty() || !rules.enabled ? Collections.emptyMap() : warnings(rules);
    standing.stream().filter(id -> !warnings.containsKey(id)).forEach(health::withdraw);
    warnings.forEach(health::warn);
    standing = warnings.keySet();
  }

  private Map<String, String> warnings(Snapshot rules) {
    Map<String, String> warnings = new HashMap<>();
    Set<String> matching = rules.patternsMatching(names);
    for (Rule rule : rules.rules()) {
      Target target = rule.spec.target;
      for (TargetPattern pattern : target.patterns) {
        if (warnings.size() == MAX_WARNINGS || rule.mode() == Mode.OFF) {
          break;
        }
        String id = "unmatched " + rule.id() + " " + pattern;
        if (target.kind == Target.Kind.NAME && !matching.contains(pattern.canonical())) {
          warnings.put(id, warning(rule, pattern.text));
        } else if (pattern instanceof UriPattern && isOutside((UriPattern) pattern)) {
          warnings.put(
              id,
              "rule "
                  + rule.id()
                  + ": no known application serves "
                  + pattern
                  + "; a pattern includes the context path, such as "
                  + contextPaths.iterator().next());
        }
      }
    }
    return warnings;
  }

  private boolean isOutside(UriPattern pattern) {
    return !contextPaths.isEmpty() && contextPaths.stream().noneMatch(pattern::reaches);
  }

  private String warning(Rule rule, String pattern) {
    Comparator<String> nearness = Comparator.comparingInt(name -> distance(pattern, name));
    return "rule "
        + rule.id()
        + ": no known endpoint matches the name "
        + pattern
        + "; the nearest is "
        + Collections.min(names, nearness.thenComparing(Comparator.naturalOrder()));
  }

  /** What a closing star would cover does not count. */
  private static int distance(String pattern, String name) {
    int covered = pattern.endsWith("*") ? Math.min(pattern.length(), name.length()) : name.length();
    return Words.distance(pattern, name.substring(0, covered));
  }
}
