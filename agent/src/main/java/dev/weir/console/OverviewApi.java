package dev.weir.console;

import static dev.weir.console.server.Json.each;
import static dev.weir.console.server.Json.object;
import static dev.weir.console.server.Json.time;

import dev.weir.console.server.Json;
import dev.weir.console.server.Refusal;
import dev.weir.console.server.Reply;
import dev.weir.fleet.BusyKey;
import dev.weir.fleet.Member;
import dev.weir.fleet.NodeReport;
import dev.weir.fleet.Roster;
import dev.weir.fleet.Step;
import java.util.List;

/** The route that gives the last hour, all from one reading of the fleet. */
final class OverviewApi {
  private final Subject weir;

  OverviewApi(Subject weir) {
    this.weir = weir;
  }

  Reply overview() {
    Roster roster = weir.fleet.roster();
    if (roster.standalone() && !roster.readAt().isPresent()) {
      throw new Refusal(503, "Redis has not answered since this console started; check the store");
    }
    List<Step> steps = roster.timeline();
    return Reply.json(
        object("step_seconds", Step.SECONDS)
            .and("from", time(roster.start()))
            .and("to", time(roster.end()))
            .and("stale", StatusApi.stale(roster))
            .and("timeline", each(steps, OverviewApi::step))
            .and("top_keys", each(roster.topKeys(), this::key))
            .and(
                "top_keys_omit",
                each(roster.reports(m -> !roster.tellsKeys(m.report())), NodeReport::id))
            .and("total_allowed", steps.stream().mapToLong(Step::allowed).sum())
            .and("total_rejected", steps.stream().mapToLong(Step::rejected).sum())
            .and("total_shadow", steps.stream().mapToLong(Step::shadow).sum())
            .and("nodes", each(roster.members(), member -> node(member, roster))));
  }

  private Json key(BusyKey key) {
    // A JVM of 1.0 does not say which of its keys stand for a rule.
    boolean shared = key.shared() || BusyKey.sharedUnder(weir.rules()).contains(key.key());
    return object("key", key.key())
        .and("rule", shared ? key.key() : null)
        .and("allowed", key.allowed())
        .and("rejected", key.rejected());
  }

  private static Json node(Member member, Roster roster) {
    Step total = roster.total(member.report());
    return StatusApi.node(member)
        .without("problems")
        .and("allowed", total.allowed())
        .and("rejected", total.rejected());
  }

  private static Json step(Step step) {
    return object("time", time(step.time()))
        .and("allowed", step.allowed())
        .and("rejected", step.rejected())
        .and("shadow", step.shadow());
  }
}
