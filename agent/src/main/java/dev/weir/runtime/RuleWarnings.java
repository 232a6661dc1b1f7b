package dev.weir.runtime;

import dev.weir.base.Health;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Warnings;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link Warnings} of the rules in force in the log and the status, while they hold. */
final class RuleWarnings {
  /** They must leave room for the status's other problems. */
  private static final int MOST_LISTED = 50;

  private final Health health;
  private Set<String> standing = Collections.emptySet();
  private @Nullable Snapshot reviewed;

  RuleWarnings(Health health) {
    this.health = health;
  }

  /** It costs nothing until the rules change. Call from one thread only. */
  void review(Snapshot rules) {
    if (rules == reviewed) {
      return;
    }
    List<String> all = Warnings.faults(rules);
    Set<String> next = new LinkedHashSet<>(all.subList(0, Math.min(all.size(), MOST_LISTED)));
    if (all.size() > MOST_LISTED) {
      next.add("the rules draw more warnings; the check command lists them");
    }
    standing.stream().filter(warning -> !next.contains(warning)).forEach(health::withdraw);
    next.forEach(warning -> health.warn(warning, warning));
    standing = next;
    reviewed = rules;
  }
}
