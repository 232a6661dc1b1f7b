package dev.weir.console;

import static dev.weir.console.server.Json.each;
import static dev.weir.console.server.Json.object;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.blocked.BlockedKey;
import dev.weir.blocked.ClientQuery;
import dev.weir.blocked.Findings;
import dev.weir.console.server.Json;
import dev.weir.console.server.Refusal;
import dev.weir.console.server.Reply;
import dev.weir.console.server.Request;
import dev.weir.console.server.Routes;
import dev.weir.edit.ConditionWords;
import dev.weir.engine.Counters;
import dev.weir.fleet.ThisJvm;
import dev.weir.inventory.Coverage;
import dev.weir.inventory.Endpoint;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Rule;
import dev.weir.rule.Tiers;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.source.Conditions;
import dev.weir.store.Charge;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The routes that list who is blocked now, and that read and clear a key's counts. */
final class BlockedApi {
  private final RunningWeir weir;

  BlockedApi(RunningWeir weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read("GET", "/api/counters", (request, role) -> left(request));
    routes.change("DELETE", "/api/counters", (request, role) -> unblock(request));
    routes.read(
        "GET",
        "/api/blocked",
        (request, role) -> request.has("rule") ? one(request) : search(request));
  }

  private Reply search(Request request) {
    request.takes("q");
    ClientQuery client = ClientQuery.search(text(request, "q").trim());
    return Reply.json(json(weir.blockedNow.find(client, endpoints())));
  }

  private Reply one(Request request) {
    request.takes("rule", "key", "user", "ip");
    String id = request.required("rule");
    Findings findings =
        weir.blockedNow.find(client(request, id, text(request, "key")), endpoints());
    return Reply.json(json(findings).and("rule_exists", weir.rules().rule(id).isPresent()));
  }

  private static ClientQuery client(Request request, String rule, String key) {
    return ClientQuery.of(rule, key, text(request, "user"), text(request, "ip"));
  }

  /**
   * Gives the endpoints that a rule covers. They are worked out once, and only if a rule needs
   * them.
   */
  private Function<Rule, Collection<String>> endpoints() {
    Map<String, Set<String>> byRule = new HashMap<>();
    AtomicBoolean known = new AtomicBoolean();
    return rule -> {
      if (rule.spec.target.kind != Target.Kind.URI && !rule.outbound && !known.getAndSet(true)) {
        for (Endpoint endpoint : weir.fleet.endpoints()) {
          for (String id : new Coverage(weir.rules(), endpoint).ruleIds()) {
            byRule.computeIfAbsent(id, any -> new LinkedHashSet<>()).add(endpoint.name);
          }
        }
      }
      return byRule.getOrDefault(rule.id(), Collections.emptySet());
    };
  }

  private Json json(Findings findings) {
    return object("blocked", each(findings.holds(), held -> json(held, weir.rules())))
        .and("unseen", findings.unseen());
  }

  static Json json(BlockedKey held, Snapshot rules) {
    Optional<Rule> rule = rules.rule(held.rule());
    long wait = Math.max(1, held.until() - Clock.SYSTEM.millis());
    return object("rule", held.rule())
        .and("route", held.route())
        .and("key", held.key())
        .and("user", held.user())
        .and("ip", held.address())
        .and("reason", held.reason().toString())
        .and("limit", held.limit())
        .and("cost", held.cost())
        .and("remaining", held.remaining())
        .and("condition", rule.map(ConditionWords::of).orElse(null))
        .and("outbound", rule.map(its -> its.outbound).orElse(false))
        .and("spaced", held.spaced())
        .and("held_by", held.heldBy())
        .and("until", held.clearable() ? Json.time(held.until()) : null)
        .and("retry_after", held.clearable() ? Durations.secondsRoundedUp(wait) : null)
        .and("node", held.node().isEmpty() ? null : held.node())
        .and("advice", held.clearable() ? null : advice(held));
  }

  /** What to do where unblocking cannot help. */
  private static String advice(BlockedKey held) {
    if (held.neverFits()) {
      return "Each call costs more than the limit ever holds, so clearing a count frees nobody. Raise the limit, or lower the cost.";
    }
    return held.reason() == Blocked.Reason.CONCURRENCY
        ? "Its calls are still running, and there is no count to clear. Wait until one ends, or raise the rule's concurrency."
        : "The limit lets nothing through, so clearing a count frees nobody. Raise the limit, or switch the rule off.";
  }

  private static String text(Request request, String name) {
    return Objects.toString(request.parameter(name), "");
  }

  private Reply left(Request request) {
    request.takes("rule", "key");
    Rule rule = rule(request);
    Collection<String> covered = endpoints().apply(rule);
    String key = key(request, rule);
    List<Integer> tiers = Counters.tiers(rule, key, "");
    List<Json> counts = new ArrayList<>();
    for (int tier : tiers) {
      String condition = tiers.size() == 1 ? null : conditionOf(rule, tier);
      List<Charge> left = weir.counters.left(rule, tier, key, covered);
      left.forEach(charge -> counts.add(count(rule, charge).and("condition", condition)));
      if (left.isEmpty() && condition != null) {
        counts.add(unlimited(rule, key).and("condition", condition));
      }
    }
    return Reply.json(counts);
  }

  /** A look-up has no call to test, so it says which calls each figure is for. */
  private static String conditionOf(Rule rule, int tier) {
    Conditions when = tier == Tiers.NONE ? null : rule.tiers().get(tier - 1).when;
    return when == null ? "otherwise" : "if " + ConditionWords.text(when, rule.sources.identity);
  }

  private static Json unlimited(Rule rule, String key) {
    return object("rule", rule.id())
        .and("key", rule.keyFormat.shown(key))
        .and("route", "")
        .and("limit", "unlimited")
        .and("remaining", null)
        .and("retry_after", 0)
        .and("reset", null)
        .and("banned", false)
        .and("spaced", false)
        .and("node", null);
  }

  private static Json count(Rule rule, Charge charge) {
    boolean here = rule.storeType == StoreSettings.Type.MEMORY || charge.answer().fellBack();
    return object("rule", charge.quota.counter.ruleId)
        .and("key", charge.key)
        .and("route", charge.quota.counter.route)
        .and("limit", charge.quota.shownRate)
        .and("remaining", charge.answer().remaining)
        .and("retry_after", Durations.secondsRoundedUp(charge.answer().waitMillis))
        .and("reset", Json.time(charge.answer().resetAt))
        .and("banned", charge.answer().banned)
        .and("spaced", charge.quota.isSpacing())
        .and("node", here ? new ThisJvm().id() : null);
  }

  private Reply unblock(Request request) {
    request.takes("rule", "key", "user", "ip");
    Rule rule = rule(request);
    String key = request.has("key") ? key(request, rule) : null;
    ClientQuery client =
        key == null ? ClientQuery.anyoneUnder(rule.id()) : client(request, rule.id(), key);
    Findings after = weir.blockedNow.unblock(rule, client, endpoints());
    weir.record("unblock", rule.id(), key == null ? null : rule.keyFormat.shown(key), null);
    boolean blocked = !after.holds().isEmpty();
    Boolean freed = (!blocked && !after.unseen().isEmpty()) ? null : Boolean.valueOf(!blocked);
    return Reply.json(json(after).and("ok", true).and("freed", freed));
  }

  /** Empty for the quota that callers share. */
  private static String key(Request request, Rule rule) {
    return rule.keyParts().isEmpty() || (request.has("key") && request.parameter("key") == null)
        ? ""
        : request.required("key");
  }

  private Rule rule(Request request) {
    return weir.rules()
        .rule(request.required("rule"))
        .orElseThrow(
            () -> new Refusal(404, "no rule has this id; if it was deleted, it blocks nobody"));
  }
}
