package dev.weir.outbound;

import dev.weir.base.Health;
import dev.weir.base.Words;
import dev.weir.engine.Engine;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.Destination;
import dev.weir.rule.pattern.OutboundPattern;
import dev.weir.rule.pattern.TargetPattern;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.stats.RuleOutcomes;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Warns of a rule that has met no call, while the app calls a host with nearly its name. An idle
 * rule alone proves nothing, as some partners are called once a month.
 */
final class MistypedHosts {
  private static final int SLOTS = 128;
  private static final int MOST_TYPOS = 2;

  /** The latest hosts that no pattern had, each in the slot of its hash. */
  private final AtomicReferenceArray<@Nullable Destination> unmatched =
      new AtomicReferenceArray<>(SLOTS);

  private final Health health;
  private Set<String> standing = Collections.emptySet();

  MistypedHosts(Health health) {
    this.health = health;
  }

  /** Notes a call to a host that no pattern has. It takes no lock, and seldom writes. */
  void called(Destination to) {
    int slot = Math.floorMod(to.host.hashCode(), SLOTS);
    Destination known = unmatched.get(slot);
    if (known == null || !known.host.equals(to.host)) {
      unmatched.lazySet(slot, to);
    }
  }

  /** Call about once a second, from one thread. */
  void review(Engine engine) {
    Map<String, String> warnings = warnings(engine);
    standing.stream().filter(id -> !warnings.containsKey(id)).forEach(health::withdraw);
    warnings.forEach(health::warn);
    standing = warnings.keySet();
  }

  private Map<String, String> warnings(Engine engine) {
    Snapshot rules = engine.snapshot();
    Map<String, String> warnings = new HashMap<>();
    if (rules.outbound.isEmpty()) {
      return warnings;
    }
    Map<String, RuleOutcomes> outcomes = engine.outcomes();
    for (Rule rule : rules.rules()) {
      RuleOutcomes calls = outcomes.get(rule.id());
      boolean met = calls != null && calls.checked() + calls.unmet() > 0;
      String near = rule.outbound && rule.mode() != Mode.OFF && !met ? nearHost(rule, rules) : null;
      if (near != null) {
        warnings.put(
            "host of " + rule.id(),
            "rule "
                + rule.id()
                + ": no outgoing call has matched so far, but the app calls "
                + near
                + "; if that is the partner, correct the rule's host");
      }
    }
    return warnings;
  }

  private @Nullable String nearHost(Rule rule, Snapshot rules) {
    for (int slot = 0; slot < SLOTS; slot++) {
      Destination to = unmatched.get(slot);
      if (to == null || rules.outbound.mayMatch(to)) {
        continue;
      }
      for (TargetPattern pattern : rule.spec.target.patterns) {
        if (areNear(((OutboundPattern) pattern).host, to.host)) {
          return to.host;
        }
      }
    }
    return null;
  }

  /** One has a label more in front, or they differ by a slip. Numbers tell real hosts apart. */
  private static boolean areNear(String written, String called) {
    if (written.equals(parentOf(called)) || called.equals(parentOf(written))) {
      return true;
    }
    String compared = written.startsWith("*.") ? "*." + parentOf(called) : called;
    return Words.distance(written, compared) <= MOST_TYPOS
        && !written.replaceAll("\\d", "").equals(compared.replaceAll("\\d", ""));
  }

  private static String parentOf(String host) {
    return host.substring(host.indexOf('.') + 1);
  }
}
