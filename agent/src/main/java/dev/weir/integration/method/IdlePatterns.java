package dev.weir.integration.method;

import dev.weir.base.Health;
import dev.weir.rule.pattern.MethodPattern;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** Warns of method patterns that cannot do their job, until they match or are removed. */
final class IdlePatterns {
  private static final int MOST_LISTED = 40;

  /** About a minute, in which the application loads most of its classes. */
  static final int GRACE_REVIEWS = 60;

  private final Set<String> matched = ConcurrentHashMap.newKeySet();
  private final Map<String, String> misses = new ConcurrentHashMap<>();

  /** The patterns that have matched nothing and drawn no warning, with the reviews so far. */
  private final Map<String, Integer> waiting = new ConcurrentHashMap<>();

  /** The patterns whose class has loaded. */
  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  /** For each pattern on an interface, the superclass methods that implement it out of reach. */
  private final Map<String, Map<String, MethodName>> inherited = new ConcurrentHashMap<>();

  private final Health health;
  private volatile Map<String, MethodPattern> patterns = Collections.emptyMap();
  private volatile Map<String, String> ruleIds = Collections.emptyMap();

  IdlePatterns(Health health) {
    this.health = health;
  }

  /** Takes the patterns now in force, each with its rule's id. */
  void follow(Map<String, MethodPattern> nextPatterns, Map<String, String> next) {
    for (String pattern : ruleIds.keySet()) {
      if (!next.containsKey(pattern)) {
        matched.remove(pattern);
        misses.remove(pattern);
        health.withdraw(missId(pattern));
        health.withdraw(refusalId(pattern));
        health.withdraw(overridableId(pattern));
        seen.remove(pattern);
        stopWaiting(pattern);
        inherited.remove(pattern);
        health.withdraw(inheritedId(pattern));
      }
    }
    next.keySet().stream()
        .filter(text -> !ruleIds.containsKey(text))
        .forEach(text -> waiting.put(text, 0));
    patterns = nextPatterns;
    ruleIds = next;
  }

  static boolean namesOneClass(MethodPattern pattern) {
    return !pattern.className.contains("*");
  }

  /** Notes that the class which the pattern names exists. An implementation may be yet to load. */
  void seen(MethodPattern pattern) {
    if (seen.add(pattern.text) && waiting.replace(pattern.text, 0) != null) {
      health.withdraw(waitingId(pattern.text));
    }
  }

  /** Notes a method that implements the pattern's interface only through a subclass. */
  void inherited(MethodPattern pattern, MethodName method) {
    stopWaiting(pattern.text);
    inherited
        .computeIfAbsent(pattern.text, text -> new ConcurrentSkipListMap<>())
        .put(method.toString(), method);
  }

  void matched(MethodPattern pattern) {
    if (matched.add(pattern.text)) {
      misses.remove(pattern.text);
      health.withdraw(missId(pattern.text));
      health.withdraw(overridableId(pattern.text));
    }
    stopWaiting(pattern.text);
  }

  /** Whether a class in which the pattern matches nothing would be news. */
  boolean undecided(MethodPattern pattern) {
    return !matched.contains(pattern.text) && !misses.containsKey(pattern.text);
  }

  /** A wildcard may match in the next class to load, so its warning waits for {@link #review}. */
  void missed(MethodPattern pattern, String className, List<MethodName> methods) {
    if (!undecided(pattern)) {
      return;
    }
    String listed =
        methods.stream()
            .map(method -> method.toString().substring(className.length() + 1))
            .distinct()
            .sorted()
            .limit(MOST_LISTED)
            .collect(Collectors.joining(", "));
    String cause =
        " matches no method of "
            + className
            + ", which declares "
            + (methods.isEmpty() ? "none" : listed)
            + (methods.size() > MOST_LISTED ? " and more" : "")
            + "; name one of those, or the class that declares an inherited method";
    misses.put(pattern.text, cause);
    stopWaiting(pattern.text);
    if (namesOneClass(pattern)) {
      warn(missId(pattern.text), pattern.text, cause);
    }
  }

  void refused(MethodPattern pattern, OffLimits refusal) {
    String text = pattern.text;
    stopWaiting(text);
    if (!refusal.overridable) {
      warn(refusalId(text), text, refusal.cause);
    } else if (!matched.contains(text)) {
      warn(overridableId(text), text, refusal.cause);
    }
  }

  void review() {
    misses.keySet().removeAll(matched);
    misses.forEach((pattern, cause) -> warn(missId(pattern), pattern, cause));
    waiting.keySet().forEach(this::reviewWaiting);
    inherited.forEach(this::reviewInherited);
  }

  private void reviewWaiting(String pattern) {
    Integer waited = waiting.computeIfPresent(pattern, (text, reviews) -> reviews + 1);
    if (waited != null && waited == GRACE_REVIEWS) {
      warn(
          waitingId(pattern),
          pattern,
          seen.contains(pattern)
              ? " names an abstract method that no loaded class of the application implements, so it"
                  + " limits nothing yet; a lambda or a class of the JDK's cannot be limited"
              : " names a class that has not loaded, so it limits nothing yet; check the class's"
                  + " name and package");
      if (!waiting.containsKey(pattern)) {
        health.withdraw(waitingId(pattern));
      }
    }
  }

  private void reviewInherited(String pattern, Map<String, MethodName> methods) {
    String unnamed =
        methods.values().stream()
            .filter(method -> patterns.values().stream().noneMatch(method::matches))
            .map(MethodName::toString)
            .limit(MOST_LISTED)
            .collect(Collectors.joining(", "));
    if (unnamed.isEmpty()) {
      health.withdraw(inheritedId(pattern));
    } else {
      warn(
          inheritedId(pattern),
          pattern,
          " does not reach "
              + unnamed
              + ", which an implementation inherits from a class outside the interface; name that"
              + " method too");
    }
  }

  private void stopWaiting(String pattern) {
    if (waiting.remove(pattern) != null) {
      health.withdraw(waitingId(pattern));
    }
  }

  private void warn(String id, String pattern, String cause) {
    String ruleId = ruleIds.get(pattern);
    if (ruleId != null) {
      health.warn(id, warning(ruleId, pattern, cause));
    }
  }

  static String warning(String ruleId, String pattern, String cause) {
    return "rule " + ruleId + (ruleId.equals(pattern) ? "" : ": " + pattern) + cause;
  }

  private static String overridableId(String pattern) {
    return "no implementation " + pattern;
  }

  private static String waitingId(String pattern) {
    return "no class " + pattern;
  }

  private static String inheritedId(String pattern) {
    return "inherited method " + pattern;
  }

  private static String missId(String pattern) {
    return "no method " + pattern;
  }

  private static String refusalId(String pattern) {
    return "refused method " + pattern;
  }
}
