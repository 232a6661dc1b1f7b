package dev.weir.integration;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.engine.Engine;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.stats.RuleOutcomes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Warns of outbound rules that have met no call, where that may be for want of a hook. */
public final class MissingClients {
  /** An application may take this long to make its first call. */
  private static final long GRACE_MILLIS = 60_000;

  private static final String WARNING = "no client hook";
  private static final int RULES_NAMED = 5;

  private final UnhookedClients unhooked = new UnhookedClients();
  private final Health health;
  private final Clock clock;

  /** By id: since when each outbound rule has been in force without a call. */
  private Map<String, Long> idleSince = new HashMap<>();

  public MissingClients(Health health, Clock clock) {
    this.health = health;
    this.clock = clock;
  }

  /** Notes a class that is loading, or was loaded before Weir started. */
  public void classLoaded(String name) {
    unhooked.classLoaded(name);
  }

  /** {@code hooked} says whether this JVM has loaded any client that Weir hooks. */
  public void review(Engine engine, boolean hooked) {
    List<String> idle = longIdleRules(engine);
    String clients = idle.isEmpty() ? "" : String.join(" and ", unhooked.titles());
    if (idle.isEmpty() || (hooked && clients.isEmpty())) {
      health.withdraw(WARNING);
    } else if (clients.isEmpty()) {
      warn(idle, "this JVM has loaded no HTTP client that Weir hooks");
    } else {
      warn(idle, "this JVM has loaded " + clients + ", which Weir cannot hook");
    }
  }

  private List<String> longIdleRules(Engine engine) {
    long now = clock.millis();
    Map<String, Long> idle = new HashMap<>();
    if (!engine.snapshot().outbound.isEmpty()) {
      Map<String, RuleOutcomes> outcomes = engine.outcomes();
      for (Rule rule : engine.snapshot().rules()) {
        RuleOutcomes calls = outcomes.get(rule.id());
        boolean met = calls != null && calls.checked() + calls.unmet() > 0;
        if (rule.outbound && rule.mode() != Mode.OFF && !met) {
          idle.put(rule.id(), idleSince.getOrDefault(rule.id(), now));
        }
      }
    }
    idleSince = idle;
    return idle.entrySet().stream()
        .filter(rule -> now - rule.getValue() >= GRACE_MILLIS)
        .map(Map.Entry::getKey)
        .sorted()
        .collect(Collectors.toList());
  }

  private void warn(List<String> idle, String cause) {
    int named = Math.min(idle.size(), RULES_NAMED);
    health.warn(
        WARNING,
        (idle.size() == 1 ? "rule " : "rules ")
            + String.join(", ", idle.subList(0, named))
            + (idle.size() > named ? " and others" : "")
            + ": no outgoing call has matched so far, and "
            + cause
            + "; if the app has called that partner, use a method rule instead");
  }
}
