package dev.weir.console;

import static dev.weir.console.Json.each;
import static dev.weir.console.Json.object;
import static dev.weir.console.Json.time;

import dev.weir.base.Clock;
import dev.weir.base.Words;
import dev.weir.config.SettingsJson;
import dev.weir.console.Tokens.Role;
import dev.weir.engine.Endings;
import dev.weir.engine.RuleOutcomes;
import dev.weir.engine.Stats;
import dev.weir.report.Change;
import dev.weir.report.NodeReport;
import dev.weir.report.Step;
import dev.weir.rule.Snapshot;
import dev.weir.rule.StoreSettings;
import dev.weir.store.Store;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The routes that say how Weir is doing. */
final class StatusApi {
  private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxxxx", Locale.ROOT);

  private final Subject weir;

  StatusApi(Subject weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read("GET", "/api/status", (request, role) -> status(role));
    routes.read("GET", "/api/stats", (request, role) -> stats());
    routes.read("GET", "/api/overview", (request, role) -> overview());
    routes.read(
        "GET",
        "/api/settings",
        (request, role) -> Reply.json(SettingsJson.of(weir.rules().config(), weir.atStart)));
    routes.read(
        "GET",
        "/api/history",
        (request, role) -> Reply.json(each(weir.fleet.history(), StatusApi::change)));
    routes.read(
        "GET",
        "/metrics",
        (request, role) ->
            Reply.text("text/plain", weir.metrics.get())
                .with("Content-Type", Metrics.CONTENT_TYPE));
  }

  private Reply status(Role role) {
    Snapshot rules = weir.rules();
    StoreSettings store = weir.atStart.store();
    List<NodeReport> nodes = weir.fleet.nodes();
    Set<String> hooks = new TreeSet<>();
    nodes.forEach(node -> hooks.addAll(node.hooks()));
    return Reply.json(
        object("version", StatusApi.class.getPackage().getImplementationVersion())
            .and("app", weir.atStart.app())
            .and("enabled", rules.enabled())
            .and("log_enabled", rules.logEnabled() && weir.atStart.blockLog().enabled())
            .and("degraded", weir.health.degraded())
            .and("problems", weir.health.problems())
            .and("outcomes", outcomes())
            .and("hooks", hooks)
            .and(
                "store",
                object("type", Words.of(store.type()))
                    .and("description", store.toString())
                    .and("scope", store.type().scope()))
            .and("role", Words.of(role))
            .and("timezone", rules.config().timezoneName())
            .and(
                "utc_offset",
                OFFSET.format(
                    Instant.ofEpochMilli(Clock.SYSTEM.millis()).atZone(rules.config().timezone())))
            .and("nodes", each(nodes, StatusApi::node)));
  }

  private List<Json> outcomes() {
    List<Json> outcomes = new ArrayList<>();
    for (Map.Entry<String, RuleOutcomes> rule : weir.engine.outcomes().entrySet()) {
      Endings endings = rule.getValue().endings();
      if (endings != null) {
        outcomes.add(
            object("rule", rule.getKey())
                .and("calls", endings.byKind())
                .and("count_when", endings.countWhenMatches())
                .and("reset_when", endings.resetWhenMatches()));
      }
    }
    return outcomes;
  }

  private static Json node(NodeReport node) {
    return object("id", node.id())
        .and("host", node.host())
        .and("pid", node.pid())
        .and("version", node.version())
        .and("started", time(node.started()))
        .and("seen", time(node.seen()))
        .and("degraded", node.degraded())
        .and("problems", node.problems())
        .and("allowed", node.allowed())
        .and("rejected", node.rejected());
  }

  private Reply stats() {
    Stats stats = weir.engine.stats();
    return Reply.json(
        object("type", stats.type())
            .and("total_allowed", stats.totalAllowed())
            .and("total_rejected", stats.totalRejected())
            .and("active_keys", stats.activeKeys() == Store.UNKNOWN ? null : stats.activeKeys())
            .and("top_keys", each(stats.topKeys(), k -> key(k.key(), k.allowed(), k.rejected()))));
  }

  private Reply overview() {
    List<Step> steps = weir.fleet.timeline();
    return Reply.json(
        object("step_seconds", Step.SECONDS)
            .and("timeline", each(steps, StatusApi::step))
            .and(
                "top_keys",
                each(weir.fleet.topKeys(), k -> key(k.key(), k.allowed(), k.rejected())))
            .and("total_allowed", steps.stream().mapToLong(Step::allowed).sum())
            .and("total_rejected", steps.stream().mapToLong(Step::rejected).sum()));
  }

  private static Json key(String key, long allowed, long rejected) {
    return object("key", key).and("allowed", allowed).and("rejected", rejected);
  }

  private static Json step(Step step) {
    return object("time", time(step.time()))
        .and("allowed", step.allowed())
        .and("rejected", step.rejected())
        .and("shadow", step.shadow());
  }

  private static Json change(Change change) {
    return object("time", time(change.time()))
        .and("node", change.node())
        .and("action", change.action())
        .and("field", change.field())
        .and("before", change.before())
        .and("after", change.after());
  }
}
