package dev.weir.stats;

import dev.weir.base.Durations;
import dev.weir.base.Health;
import dev.weir.rule.Field;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.rule.When;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How the calls of a rule with {@code count-when} or {@code reset-when} have ended, since the rule
 * last changed. It warns of a test that goes on matching none of them.
 */
public final class Endings {
  public static final int MANY_CALLS = 50;
  private static final int KINDS_NAMED = 5;

  private final String version;
  private final ConcurrentMap<String, LongAdder> byKind = new ConcurrentHashMap<>();

  /** The calls whose outcome a test could read. */
  private final LongAdder tested = new LongAdder();

  private final Watch countWhen;
  private final Watch resetWhen;

  private Endings(Rule rule) {
    this.version = version(rule);
    this.countWhen = new Watch(rule.id(), Field.COUNT_WHEN, rule.countWhen, "limits nothing");
    this.resetWhen = new Watch(rule.id(), Field.RESET_WHEN, rule.resetWhen, "clears no key");
  }

  /** Null for a rule that tests no outcome. */
  static @Nullable Endings of(Rule rule) {
    return rule.countWhen.isEmpty() && rule.resetWhen.isEmpty() ? null : new Endings(rule);
  }

  /** Whether a reloaded rule is still the one that these counts describe. */
  boolean describe(Rule rule) {
    return version.equals(version(rule));
  }

  private static String version(Rule rule) {
    return Arrays.asList(
            rule.spec.target.patterns,
            rule.at,
            rule.mode(),
            rule.rates,
            rule.by,
            rule.countWhen,
            rule.resetWhen)
        .toString();
  }

  public void count(Outcome outcome) {
    LongAdder ofKind = byKind.get(outcome.kind());
    if (ofKind == null) {
      byKind.putIfAbsent(outcome.kind(), new LongAdder());
      count(outcome);
      return;
    }
    ofKind.increment();
    if (outcome != Outcome.UNKNOWN && outcome != Outcome.REJECTED) {
      countWhen.count(outcome);
      resetWhen.count(outcome);
      tested.increment();
    }
  }

  /** The calls by {@link Outcome#kind}. */
  public Map<String, Long> byKind() {
    Map<String, Long> counts = new TreeMap<>();
    byKind.forEach((kind, count) -> counts.put(kind, count.sum()));
    return counts;
  }

  /** The calls that {@code count-when} matched, or null if the rule has none. */
  public @Nullable Long countWhenMatches() {
    return countWhen.total();
  }

  public @Nullable Long resetWhenMatches() {
    return resetWhen.total();
  }

  void review(Health health, long now) {
    countWhen.review(health, now);
    resetWhen.review(health, now);
  }

  void withdraw(Health health) {
    health.withdraw(countWhen.warning);
    health.withdraw(resetWhen.warning);
  }

  private String commonestKinds() {
    return byKind().entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(KINDS_NAMED)
        .map(kind -> kind.getKey() + " (" + kind.getValue() + ")")
        .collect(Collectors.joining(", "));
  }

  /** One of the two tests, and when it was last seen to match. */
  private final class Watch {
    final String warning;
    private final When test;
    private final String effect;
    private final LongAdder matches = new LongAdder();
    private long matchesThen;
    private long testedThen;
    private long matchedAt;

    Watch(String ruleId, Field<When> field, When test, String effect) {
      this.warning = "rule " + ruleId + ": " + field;
      this.test = test;
      this.effect = effect;
    }

    void count(Outcome outcome) {
      if (test.matches(outcome)) {
        matches.increment();
      }
    }

    @Nullable Long total() {
      return test.isEmpty() ? null : matches.sum();
    }

    /** A test that has matched before is likely to be right, so it gets a day. */
    void review(Health health, long now) {
      long calls = tested.sum();
      long matched = matches.sum();
      if (matched > matchesThen) {
        matchesThen = matched;
        testedThen = calls;
        matchedAt = now;
        health.withdraw(warning);
      } else if (!test.isEmpty()
          && calls - testedThen >= MANY_CALLS
          && (matched == 0 || now - matchedAt >= Durations.DAY)) {
        health.warn(
            warning,
            warning
                + " has matched none of the last "
                + (calls - testedThen)
                + " calls, so it "
                + effect
                + ". Calls have ended in "
                + commonestKinds()
                + "; if some of those should match, correct the test");
      }
    }
  }
}
