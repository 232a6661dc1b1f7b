package dev.weir.console;

import static dev.weir.console.server.Json.each;
import static dev.weir.console.server.Json.object;
import static dev.weir.console.server.Json.time;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import dev.weir.base.Words;
import dev.weir.console.server.Json;
import dev.weir.console.server.Reply;
import dev.weir.console.server.Routes;
import dev.weir.fleet.FleetOverload;
import dev.weir.fleet.Member;
import dev.weir.fleet.OverloadReport;
import dev.weir.fleet.OverloadReport.Heavy;
import dev.weir.fleet.OverloadReport.Incident;
import dev.weir.fleet.OverloadReport.Strained;
import dev.weir.fleet.Roster;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The route that says what overload protection is doing across the fleet. */
final class OverloadApi {
  private static final int MOST_INCIDENTS = 50;

  private final RunningWeir weir;

  OverloadApi(RunningWeir weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read("GET", "/api/overload", (request, role) -> Reply.json(answer(weir.fleet.roster())));
  }

  static Json answer(Roster roster) {
    FleetOverload fleet = new FleetOverload(roster);
    return object("mode", mode(roster))
        .and("active", fleet.active())
        .and("limit", fleet.limit())
        .and("in_flight", fleet.inFlight())
        .and("strained", each(fleet.strained(), OverloadApi::strained))
        .and("heaviest", each(fleet.heaviest(), OverloadApi::heavy))
        .and("incidents", incidents(roster))
        .and("turned_away", fleet.turnedAway())
        .and("nodes", each(fleet.members, OverloadApi::node))
        .and("stale", StatusApi.stale(roster));
  }

  /** This JVM's. A standalone console protects nothing, so it gives the JVMs' strongest. */
  private static @Nullable String mode(Roster roster) {
    Set<String> modes =
        roster.members.stream()
            .limit(roster.standalone ? Long.MAX_VALUE : 1)
            .map(FleetOverload::now)
            .filter(Objects::nonNull)
            .map(report -> report.mode)
            .collect(Collectors.toSet());
    return Stream.of("enforce", "shadow", "off").filter(modes::contains).findFirst().orElse(null);
  }

  private static Json node(Member member) {
    OverloadReport now = FleetOverload.now(member);
    return object("id", member.report.id())
        .and("presence", Words.of(member.state))
        .and("first_release", member.report.isFirstRelease())
        .and("age_seconds", member.ageMillis / 1_000)
        .and("mode", now == null ? null : now.mode)
        .and("file_mode", now == null ? null : now.fileMode)
        .and("dynamic_mode", now == null ? null : now.dynamicMode)
        .and("enabled", now == null ? null : !member.report.switchedOff())
        .and("active", now == null ? null : now.active)
        .and("limit", now == null ? null : now.limit)
        .and("in_flight", now == null ? null : now.inFlight)
        .and("turned_away", now == null ? null : now.turnedAway);
  }

  /** Those of every JVM of the last hour, since a JVM that has died may have the one to read. */
  private static List<Json> incidents(Roster roster) {
    Map<Incident, Member> places = new LinkedHashMap<>();
    for (Member member : roster.members) {
      OverloadReport last = member.report.overload();
      if (last != null) {
        last.incidents.forEach(incident -> places.put(incident, member));
      }
    }
    return places.entrySet().stream()
        .sorted(comparingLong(place -> -place.getKey().started))
        .limit(MOST_INCIDENTS)
        .map(place -> incident(place.getKey(), place.getValue()))
        .collect(toList());
  }

  private static Json incident(Incident incident, Member where) {
    boolean open = incident.ended == null;
    return object("node", where.report.id())
        .and("started", time(incident.started))
        .and("ended", incident.ended == null ? null : time(incident.ended))
        .and("active", (open && !where.live()) ? null : Boolean.valueOf(open))
        .and("shadow", incident.shadow)
        .and("endpoints", each(incident.endpoints, OverloadApi::strained))
        .and("heaviest", each(incident.heaviest, OverloadApi::heavy))
        .and("turned_away", incident.turnedAway);
  }

  private static Json strained(Strained endpoint) {
    return object("name", endpoint.name)
        .and("at_entry", endpoint.atEntry)
        .and("usual_ms", endpoint.usualMillis)
        .and("present_ms", endpoint.presentMillis);
  }

  private static Json heavy(Heavy caller) {
    return object("key", caller.key)
        .and("by", caller.by)
        .and("share", caller.share)
        .and("turned_away", caller.turnedAway);
  }
}
