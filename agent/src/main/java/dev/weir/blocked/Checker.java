package dev.weir.blocked;

import dev.weir.base.Clock;
import dev.weir.engine.Counters;
import dev.weir.engine.Engine;
import dev.weir.limit.Counter;
import dev.weir.limit.Quota;
import dev.weir.rule.Binding;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.settings.OnFailure;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.Charge;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads whether noted keys are refused now, under the rules of one moment. For one thread. */
final class Checker {
  /** The {@code by} of the counts that the app's own code keeps. */
  static final String JAVA_API = "api";

  final Snapshot snapshot;
  final Map<String, Rule> enforced = new LinkedHashMap<>();

  private final Counters counters;
  private final Map<List<String>, Integer> inFlight;
  private final Clock clock;

  Checker(Engine engine, Counters counters, Clock clock) {
    this.snapshot = engine.snapshot();
    this.counters = counters;
    this.inFlight = engine.inFlight();
    this.clock = clock;
    for (Rule rule : snapshot.rules()) {
      if (snapshot.enabled && rule.mode() == Mode.ENFORCE) {
        enforced.put(rule.id(), rule);
      }
    }
  }

  /** Whether each JVM has a count of its own for this. */
  static boolean inMemory(Rule rule, BlockedKey note) {
    return note.by.isEmpty() || rule.storeType == StoreSettings.Type.MEMORY;
  }

  /** The hold as the store has it now, or null. Throws StoreException if the store is down. */
  @Nullable BlockedKey inStore(Rule rule, BlockedKey note) {
    return read(rule, note, false);
  }

  /** The hold as this JVM's memory has it now, or null. */
  @Nullable BlockedKey here(Rule rule, BlockedKey note, String node) {
    BlockedKey hold = note.by.isEmpty() ? crowded(rule, note) : read(rule, note, true);
    if (hold != null) {
      hold.node = node;
    }
    return hold;
  }

  /** Whether a JVM's memory may hold a key under this rule. */
  boolean usesMemory(Rule rule) {
    return rule.local || rule.concurrency > 0 || countsHereOnFailure(rule);
  }

  /** Whether the answer about this client is in doubt without some JVM's notes. */
  boolean needsNotes(ClientQuery client) {
    return client.rule.isEmpty()
        || enforced.keySet().stream().anyMatch(id -> needsNotes(client, id));
  }

  /** The same under one rule. What the store holds of one client is read with no JVM's help. */
  boolean needsNotes(ClientQuery client, String ruleId) {
    Rule rule = enforced.get(ruleId);
    return client.rule.isEmpty() || rule == null || usesMemory(rule);
  }

  boolean countsHereOnFailure(Rule rule) {
    OnFailure own = rule.onFailure;
    return (own != null ? own : snapshot.config.store.onFailure) == OnFailure.LOCAL;
  }

  private @Nullable BlockedKey crowded(Rule rule, BlockedKey note) {
    int most = rule.concurrency;
    if (most == 0 || inFlight.getOrDefault(Arrays.asList(note.rule, note.key), 0) < most) {
      return null;
    }
    BlockedKey hold = note.copy();
    hold.limit = most + " at once";
    return hold;
  }

  private @Nullable BlockedKey read(Rule rule, BlockedKey note, boolean here) {
    BlockedKey hold = null;
    for (Quota quota : quotas(rule, note)) {
      Charge charge = Counters.charge(rule, quota, note.key, here);
      counters.peek(charge);
      if (charge.answer().fellBack()) {
        throw new StoreException("the store cannot be read now");
      }
      long until = clock.millis() + charge.answer().waitMillis;
      if (charge.answer().refused()
          && (hold == null || (hold.clearable() && (until > hold.until || quota.capacity == 0)))) {
        hold = note.copy();
        hold.banned = charge.answer().banned;
        hold.limit = quota.shownRate;
        hold.until = until;
      }
    }
    return hold;
  }

  /** None where the rule has since moved to other counts. */
  private List<Quota> quotas(Rule rule, BlockedKey note) {
    // A rule's routes are its patterns, or else endpoints, which this JVM may never have met.
    boolean anyRoute = rule.spec.target.kind != Target.Kind.URI && !note.route.isEmpty();
    int tier = Counters.tier(rule, note.key, note.address);
    for (Binding binding : rule.bindings(Collections.emptyList())) {
      for (boolean hasKey : new boolean[] {true, false}) {
        List<Quota> quotas = new ArrayList<>();
        for (Quota quota : binding.quotas(tier, hasKey)) {
          String route = quota.counter.route;
          if (quota.counter.by.equals(note.by)
              && (route.equals(note.route) || (anyRoute && !route.isEmpty()))) {
            quotas.add(on(note.route, quota));
          }
        }
        if (!quotas.isEmpty()) {
          return quotas;
        }
      }
    }
    return new ArrayList<>();
  }

  private Quota on(String route, Quota quota) {
    Counter like = quota.counter;
    Counter counter = new Counter(like.ruleId, route, like.by, like.algorithm, like.window);
    return new Quota(counter, quota.limit, quota.capacity, snapshot.config.timezone);
  }
}
