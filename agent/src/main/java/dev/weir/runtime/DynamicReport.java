package dev.weir.runtime;

import dev.weir.base.Health;
import dev.weir.config.dynamic.DynamicText;
import dev.weir.rule.DynamicEntry;
import dev.weir.rule.snapshot.Snapshot;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Says what became of the dynamic entries: once for each change, and once for each problem. */
final class DynamicReport {
  private static final int MOST_PROBLEMS = 100;
  private static final int MOST_NAMED = 5;
  private static final int LONGEST_NAME = 200;

  private final Health health;
  private Map<String, DynamicEntry> inForce = Collections.emptyMap();
  private Set<String> problems = Collections.emptySet();

  DynamicReport(Health health) {
    this.health = health;
  }

  void published(
      Collection<DynamicEntry> entries, Map<String, String> skipped, Snapshot rules, long now) {
    reportProblems(skipped);
    Map<String, DynamicEntry> next = new HashMap<>();
    Set<String> changed = new TreeSet<>(inForce.keySet());
    for (DynamicEntry entry : entries) {
      if (!entry.expired(now) && !skipped.containsKey(entry.field)) {
        next.put(entry.field, entry);
        changed.add(entry.field);
      }
    }
    changed.removeIf(
        field -> next.containsKey(field) && next.get(field).equals(inForce.get(field)));
    inForce = next;
    if (!changed.isEmpty()) {
      health.log.info(
          "dynamic rules changed: "
              + names(changed)
              + "; entries in force: "
              + next.size()
              + (changed.stream().anyMatch(DynamicText::isOverload)
                  ? "; overload " + rules.overload.mode
                  : "")
              + (rules.enabled ? "" : " (off: enabled is false)"));
    }
  }

  private void reportProblems(Map<String, String> skipped) {
    Set<String> next =
        skipped.entrySet().stream()
            .limit(MOST_PROBLEMS)
            .map(one -> "dynamic entry " + name(one.getKey()) + " is skipped: " + one.getValue())
            .collect(Collectors.toCollection(LinkedHashSet::new));
    if (skipped.size() > MOST_PROBLEMS) {
      next.add("more dynamic entries are skipped; fix the first 100 to see them");
    }
    problems.stream().filter(problem -> !next.contains(problem)).forEach(health::withdraw);
    next.forEach(problem -> health.error(problem, problem));
    problems = next;
  }

  private static String names(Set<String> fields) {
    String first =
        fields.stream()
            .limit(MOST_NAMED)
            .map(DynamicReport::name)
            .collect(Collectors.joining(", "));
    return fields.size() > MOST_NAMED
        ? first + " and " + (fields.size() - MOST_NAMED) + " more"
        : first;
  }

  private static String name(String field) {
    return field.length() > LONGEST_NAME ? field.substring(0, LONGEST_NAME) + "..." : field;
  }
}
