package dev.weir.console;

import static dev.weir.console.server.Json.each;
import static dev.weir.console.server.Json.object;
import static dev.weir.console.server.Json.time;
import static java.util.stream.Collectors.toList;

import dev.weir.base.Clock;
import dev.weir.base.Words;
import dev.weir.config.SettingsJson;
import dev.weir.console.server.Json;
import dev.weir.console.server.Refusal;
import dev.weir.console.server.Reply;
import dev.weir.console.server.Routes;
import dev.weir.console.server.Routes.Role;
import dev.weir.fleet.BusyKey;
import dev.weir.fleet.Member;
import dev.weir.fleet.NodeReport;
import dev.weir.fleet.Roster;
import dev.weir.fleet.Step;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.stats.Endings;
import dev.weir.stats.RuleOutcomes;
import dev.weir.stats.Stats;
import dev.weir.store.Store;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The routes that say how Weir is doing, now and over the last hour. */
final class StatusApi {
  private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("xxxxx", Locale.ROOT);

  private final RunningWeir weir;

  StatusApi(RunningWeir weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read("GET", "/api/status", (request, role) -> status(role));
    routes.read("GET", "/api/stats", (request, role) -> stats());
    routes.read("GET", "/api/overview", (request, role) -> overview());
    routes.read("GET", "/api/settings", (request, role) -> settings());
    routes.read("GET", "/metrics", (request, role) -> metrics());
  }

  private Reply settings() {
    return Reply.json(SettingsJson.of(weir.rules().config, weir.atStart));
  }

  private Reply metrics() {
    return Metrics.reply(weir.metrics.get());
  }

  private Reply status(Role role) {
    Snapshot rules = weir.rules();
    StoreSettings store = weir.atStart.store;
    Roster roster = weir.fleet.roster();
    Diagnosis diagnosis = new Diagnosis(roster, rules, store, weir.health);

    boolean logging = rules.logEnabled && weir.atStart.blockLog.enabled;
    List<String> problems = new ArrayList<>(weir.health.problems());
    problems.addAll(weir.health.fileErrors());
    Set<String> hooks = new TreeSet<>();
    roster.running().forEach(node -> hooks.addAll(node.hooks()));
    ZonedDateTime now = Instant.ofEpochMilli(Clock.SYSTEM.millis()).atZone(rules.config.timezone);
    Optional<Long> firstStart =
        roster.counting().stream().map(NodeReport::started).min(Long::compare);
    return Reply.json(
        object("version", StatusApi.class.getPackage().getImplementationVersion())
            .and("app", weir.atStart.app)
            .and("state", diagnosis.state())
            .and("banners", diagnosis.banners())
            .and("enabled", isOn(roster, rules.enabled, NodeReport::switchedOff))
            .and("log_enabled", isOn(roster, logging, NodeReport::logOff))
            .and("degraded", weir.health.degraded())
            .and("problems", problems)
            .and("file_errors", weir.health.fileErrors())
            .and("rules_digest", known(rules.config.digest()))
            .and("rules_from_copy", weir.health.rulesFromCopy())
            .and("outcomes", outcomes())
            .and("hooks", hooks)
            .and(
                "store",
                object("type", Words.of(store.type))
                    .and("description", store.toString())
                    .and("scope", store.type.scope))
            .and("role", Words.of(role))
            .and("timezone", rules.config.timezoneName())
            .and("utc_offset", OFFSET.format(now))
            .and("counts_since", firstStart.map(Json::time).orElse(null))
            .and("stale", stale(roster))
            .and(
                "nodes",
                roster.members.stream()
                    .filter(member -> member.state == Member.Presence.RUNNING)
                    .map(StatusApi::node)
                    .collect(toList())));
  }

  /** A standalone console limits nothing, so it shows the JVMs' switches if they report any. */
  private static boolean isOn(Roster roster, boolean own, Predicate<NodeReport> off) {
    List<NodeReport> telling =
        roster.counting().stream()
            .filter(node -> !node.isFirstRelease() && !node.unprotected())
            .collect(toList());
    return (roster.standalone && !telling.isEmpty()) ? !telling.stream().allMatch(off) : own;
  }

  /** Null while the other JVMs can be read. */
  static @Nullable Json stale(Roster roster) {
    OptionalLong readAt = roster.readAt;
    return roster.current
        ? null
        : object("read", readAt.isPresent() ? time(readAt.getAsLong()) : null)
            .and("all", roster.standalone);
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

  private static Json node(Member member) {
    NodeReport node = member.report;
    return object("id", node.id())
        .and("host", node.host())
        .and("pid", node.pid())
        .and("version", node.version())
        .and("first_release", node.isFirstRelease())
        .and("started", time(node.started()))
        .and("seen", time(node.seen()))
        .and("age_seconds", member.ageMillis / 1_000)
        .and("presence", Words.of(member.state))
        .and("state", Diagnosis.state(member))
        .and("enabled", node.isFirstRelease() ? null : !node.switchedOff() && !node.unprotected())
        .and("rules_digest", known(node.rulesDigest()))
        .and("rules_from_copy", node.rulesFromCopy())
        .and("degraded", node.degraded())
        .and("problems", node.problems())
        .and("allowed", node.allowed())
        .and("rejected", node.rejected());
  }

  private static @Nullable String known(String digest) {
    return digest.isEmpty() ? null : digest;
  }

  private Reply stats() {
    Stats stats = weir.engine.stats();
    return Reply.json(
        object("type", stats.type)
            .and("total_allowed", stats.totalAllowed)
            .and("total_rejected", stats.totalRejected)
            .and("active_keys", stats.activeKeys == Store.UNKNOWN ? null : stats.activeKeys)
            .and("top_keys", each(stats.topKeys, StatusApi::keySinceStart)));
  }

  private static Json keySinceStart(Stats.Key key) {
    return object("key", key.key).and("allowed", key.allowed).and("rejected", key.rejected);
  }

  /** The last hour, all from one reading of the fleet. */
  private Reply overview() {
    Roster roster = weir.fleet.roster();
    if (roster.standalone && !roster.readAt.isPresent()) {
      throw new Refusal(503, "Redis has not answered since this console started; check the store");
    }
    List<Step> steps = roster.timeline();
    return Reply.json(
        object("step_seconds", Step.SECONDS)
            .and("from", time(roster.start()))
            .and("to", time(roster.end))
            .and("stale", stale(roster))
            .and("timeline", each(steps, StatusApi::step))
            .and("top_keys", each(roster.topKeys(), this::keyInHour))
            .and(
                "top_keys_omit",
                each(roster.reports(m -> !roster.tellsKeys(m.report)), NodeReport::id))
            .and("total_allowed", steps.stream().mapToLong(it -> it.allowed).sum())
            .and("total_rejected", steps.stream().mapToLong(it -> it.rejected).sum())
            .and("total_shadow", steps.stream().mapToLong(it -> it.shadow).sum())
            .and("nodes", each(roster.members, member -> nodeInHour(member, roster))));
  }

  private Json keyInHour(BusyKey key) {
    // A JVM of 1.0 does not mark the keys that are a rule's id.
    boolean shared = key.shared || BusyKey.sharedUnder(weir.rules()).contains(key.key);
    return object("key", key.key)
        .and("rule", shared ? key.key : null)
        .and("allowed", key.allowed)
        .and("rejected", key.rejected);
  }

  private static Json nodeInHour(Member member, Roster roster) {
    Step total = roster.total(member.report);
    return node(member)
        .without("problems")
        .and("allowed", total.allowed)
        .and("rejected", total.rejected);
  }

  private static Json step(Step step) {
    return object("time", time(step.time))
        .and("allowed", step.allowed)
        .and("rejected", step.rejected)
        .and("shadow", step.shadow);
  }
}
