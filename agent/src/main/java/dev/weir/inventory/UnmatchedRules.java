package dev.weir.inventory;

import dev.weir.base.Health;
import dev.weir.base.Words;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.NamePattern;
import dev.weir.rule.pattern.TargetPattern;
import dev.weir.rule.pattern.UriPattern;
import dev.weir.rule.snapshot.Snapshot;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Warns of patterns that match no known endpoint or application, and so do nothing. */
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
    patternsByOwner(rules)
        .forEach(
            (owner, patterns) -> {
              for (TargetPattern pattern : patterns) {
                if (warnings.size() < MAX_WARNINGS && isUnmatched(pattern, matching)) {
                  warnings.put("unmatched " + owner + " " + pattern, owner + ": " + cause(pattern));
                }
              }
            });
    return warnings;
  }

  /** The patterns in force, under the words with which a warning names their place. */
  private static Map<String, List<? extends TargetPattern>> patternsByOwner(Snapshot rules) {
    Map<String, List<? extends TargetPattern>> byOwner = new LinkedHashMap<>();
    for (Rule rule : rules.rules()) {
      if (rule.mode() != Mode.OFF) {
        byOwner.put("rule " + rule.id(), rule.spec.target.patterns);
      }
    }
    if (rules.overload.mode != Mode.OFF) {
      byOwner.put("overload.critical", rules.overload.settings.critical.patterns());
      byOwner.put("overload.low", rules.overload.settings.low.patterns());
    }
    return byOwner;
  }

  private boolean isUnmatched(TargetPattern pattern, Set<String> matching) {
    return pattern instanceof UriPattern
        ? isOutside((UriPattern) pattern)
        : pattern instanceof NamePattern && !matching.contains(pattern.canonical());
  }

  private boolean isOutside(UriPattern pattern) {
    return !contextPaths.isEmpty() && contextPaths.stream().noneMatch(pattern::reaches);
  }

  private String cause(TargetPattern pattern) {
    if (pattern instanceof UriPattern) {
      return "no known application serves "
          + pattern
          + "; a pattern includes the context path, such as "
          + contextPaths.iterator().next();
    }
    Comparator<String> nearness = Comparator.comparingInt(name -> distance(pattern.text, name));
    return "no known endpoint matches the name "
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
