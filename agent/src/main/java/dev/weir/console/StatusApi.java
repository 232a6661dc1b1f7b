package dev.weir.console;

import static dev.weir.console.server.Json.each;
import static dev.weir.console.server.Json.object;
import static dev.weir.console.server.Json.time;
import static java.util.stream.Collectors.toList;

import dev.weir.base.Clock;
import dev.weir.base.Words;
import dev.weir.config.SettingsJson;
import dev.weir.console.server.Json;
import dev.weir.console.server.Reply;
import dev.weir.console.server.Routes;
import dev.weir.console.server.Tokens.Role;
import dev.weir.engine.Endings;
import dev.weir.engine.RuleOutcomes;
import dev.weir.engine.Stats;
import dev.weir.fleet.Member;
import dev.weir.fleet.NodeReport;
import dev.weir.fleet.Roster;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.Store;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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
    routes.read("GET", "/api/overview", (request, role) -> new OverviewApi(weir).overview());
    routes.read(
        "GET",
        "/api/settings",
        (request, role) -> Reply.json(SettingsJson.of(weir.rules().config(), weir.atStart)));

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
    Roster roster = weir.fleet.roster();
    Diagnosis condition = new Diagnosis(roster, rules, store, weir.health);
    List<NodeReport> nodes = roster.running();
    boolean logging = rules.logEnabled() && weir.atStart.blockLog().enabled();
    List<String> problems = new ArrayList<>(weir.health.problems());
    problems.addAll(weir.health.fileErrors());
    Set<String> hooks = new TreeSet<>();
    nodes.forEach(node -> hooks.addAll(node.hooks()));
    return Reply.json(
        object("version", StatusApi.class.getPackage().getImplementationVersion())
            .and("app", weir.atStart.app())
            .and("state", condition.state())
            .and("banners", condition.banners())
            .and("enabled", isOn(roster, rules.enabled(), NodeReport::switchedOff))
            .and("log_enabled", isOn(roster, logging, NodeReport::logOff))
            .and("degraded", weir.health.degraded())
            .and("problems", problems)
            .and("file_errors", weir.health.fileErrors())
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
            .and(
                "counts_since",
                roster.counting().stream()
                    .map(NodeReport::started)
                    .min(Long::compare)
                    .map(Json::time)
                    .orElse(null))
            .and("stale", stale(roster))
            .and(
                "nodes",
                roster.members().stream()
                    .filter(member -> member.state() == Member.State.RUNNING)
                    .map(StatusApi::node)
                    .collect(toList())));
  }

  /** A console by itself limits nothing, so its own switch counts only if no JVM tells of one. */
  private static boolean isOn(Roster roster, boolean own, Predicate<NodeReport> off) {
    List<NodeReport> telling =
        roster.counting().stream()
            .filter(node -> !node.isFirstRelease() && !node.unprotected())
            .collect(toList());
    return (roster.standalone() && !telling.isEmpty()) ? !telling.stream().allMatch(off) : own;
  }

  /** Null while the other JVMs can be read. */
  static @Nullable Json stale(Roster roster) {
    OptionalLong readAt = roster.readAt();
    return roster.current()
        ? null
        : object("read", readAt.isPresent() ? time(readAt.getAsLong()) : null)
            .and("all", roster.standalone());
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

  static Json node(Member member) {
    NodeReport node = member.report();
    return object("id", node.id())
        .and("host", node.host())
        .and("pid", node.pid())
        .and("version", node.version())
        .and("first_release", node.isFirstRelease())
        .and("started", time(node.started()))
        .and("seen", time(node.seen()))
        .and("age_seconds", member.ageMillis() / 1_000)
        .and("presence", Words.of(member.state()))
        .and("state", Diagnosis.state(member))
        .and("enabled", node.isFirstRelease() ? null : !node.switchedOff() && !node.unprotected())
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

  private static Json key(String key, long allowed, long rejected) {
    return object("key", key).and("allowed", allowed).and("rejected", rejected);
  }
}
