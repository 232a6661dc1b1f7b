package dev.weir.console;

import static dev.weir.console.server.Json.each;
import static dev.weir.console.server.Json.object;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.blocked.BlockedKey;
import dev.weir.blocked.ClientQuery;
import dev.weir.blocked.Findings;
import dev.weir.console.server.Json;
import dev.weir.console.server.Reply;
import dev.weir.console.server.Request;
import dev.weir.console.server.Routes;
import dev.weir.engine.Blocked;
import dev.weir.inventory.Coverage;
import dev.weir.inventory.Endpoint;
import dev.weir.rule.Rule;
import dev.weir.rule.pattern.Target;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The route that lists who is blocked now. */
final class BlockedApi {
  private final RunningWeir weir;

  BlockedApi(RunningWeir weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read(
        "GET",
        "/api/blocked",
        (request, role) -> request.has("rule") ? one(request) : search(request));
  }

  private Reply search(Request request) {
    request.takes("q");
    ClientQuery client = ClientQuery.search(text(request, "q").trim());
    return Reply.json(json(weir.blockedNow.find(client, endpoints(weir))));
  }

  private Reply one(Request request) {
    request.takes("rule", "key", "user", "ip");
    String id = request.required("rule");
    Findings findings =
        weir.blockedNow.find(client(request, id, text(request, "key")), endpoints(weir));
    return Reply.json(
        json(findings).and("rule_exists", EntryText.rule(weir.rules(), id).isPresent()));
  }

  static ClientQuery client(Request request, String rule, String key) {
    return ClientQuery.of(rule, key, text(request, "user"), text(request, "ip"));
  }

  /** Gives the endpoints that a rule covers. They are worked out once, and never for a uri rule. */
  static Function<Rule, Collection<String>> endpoints(RunningWeir weir) {
    Map<String, Set<String>> byRule = new HashMap<>();
    AtomicBoolean known = new AtomicBoolean();
    return rule -> {
      if (rule.spec.target.kind != Target.Kind.URI && !known.getAndSet(true)) {
        for (Endpoint endpoint : weir.fleet.endpoints()) {
          for (String id : new Coverage(weir.rules(), endpoint).ruleIds()) {
            byRule.computeIfAbsent(id, any -> new LinkedHashSet<>()).add(endpoint.name);
          }
        }
      }
      return byRule.getOrDefault(rule.id(), Collections.emptySet());
    };
  }

  static Json json(Findings findings) {
    return object("blocked", each(findings.holds(), BlockedApi::json))
        .and("unseen", findings.unseen());
  }

  private static Json json(BlockedKey hold) {
    long wait = Math.max(1, hold.until() - Clock.SYSTEM.millis());
    return object("rule", hold.rule())
        .and("route", hold.route())
        .and("key", hold.key())
        .and("user", hold.user())
        .and("ip", hold.address())
        .and("reason", hold.reason().toString())
        .and("limit", hold.limit())
        .and("until", hold.clearable() ? Json.time(hold.until()) : null)
        .and("retry_after", hold.clearable() ? Durations.secondsRoundedUp(wait) : null)
        .and("node", hold.node().isEmpty() ? null : hold.node())
        .and("advice", hold.clearable() ? null : advice(hold));
  }

  /** What to do where unblocking cannot help. */
  private static String advice(BlockedKey hold) {
    return hold.reason() == Blocked.Reason.CONCURRENCY
        ? "Its calls are still running, and there is no count to clear. Wait until one ends, or raise the rule's concurrency."
        : "The limit lets nothing through, so clearing a count frees nobody. Raise the limit, or switch the rule off.";
  }

  private static String text(Request request, String name) {
    return Objects.toString(request.parameter(name), "");
  }
}
