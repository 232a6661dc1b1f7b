package dev.weir.soak;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The upsets, errors and limits of both JVMs together, held to their bounds. */
record FleetFindings(
    Node tomcat,
    Node webFlux,
    Overloads overloads,
    RelayLoad relay,
    RestartingRedis redis,
    List<Span> redeploys) {

  void writeTo(Report report) {
    report.heading("Both JVMs");
    report.some("redeploys", redeploys.size());
    report.some("Redis restarts", redis.restarts);
    report.some("Redis restarts that lost the data", redis.dataLosses.size());
    answers(report);
    Probe.ALL.forEach(probe -> limit(report, probe));
    List<Footprint> footprints = tomcat.footprints;
    report.some(
        "web app class loaders",
        footprints.stream().mapToLong(Footprint::appLoaders).min().orElse(0));
    report.flat("web app class loaders", footprints, Footprint::appLoaders, 1);
  }

  private void answers(Report report) {
    List<Traffic> unstrained = new ArrayList<>(relay.patient);
    unstrained.addAll(tomcat.traffic.values());
    unstrained.addAll(webFlux.traffic.values());
    List<Traffic> all = new ArrayList<>(unstrained);
    all.addAll(overloads.clients());
    report.figure("requests", all.stream().mapToLong(seen -> seen.sent.get()).sum());

    List<Traffic.Fault> faults = new ArrayList<>();
    all.forEach(seen -> faults.addAll(seen.faults));
    relay.impatient.values().forEach(seen -> faults.addAll(seen.faults));
    List<Traffic.Fault> excused =
        tomcat.traffic.get(Probe.REDEPLOYED.id()).faults.stream()
            .filter(fault -> fault.span().touchesAny(redeploys))
            .toList();
    excused.forEach(faults::remove);
    report.figure("errors from the app while it was redeployed", excused.size());
    itemize(report, excused);
    report.atMost("other errors, 5xx included", faults.size(), 0);
    itemize(report, faults);
    report.atMost(
        "turned away from a page that needs no pool",
        unstrained.stream().mapToLong(seen -> seen.turnedAway.size()).sum(),
        0);
    report.atMost(
        "429s from the pool, which has no rule",
        overloads.clients().stream().mapToLong(seen -> seen.rejected.get()).sum(),
        0);
  }

  private static void itemize(Report report, List<Traffic.Fault> faults) {
    faults.stream()
        .collect(groupingBy(Traffic.Fault::what, counting()))
        .forEach((what, times) -> report.figure("  " + what, times));
  }

  /** A limit in memory holds in each JVM, and one on Redis for both together. */
  private void limit(Report report, Probe probe) {
    long excess =
        probe.inMemory()
            ? Math.max(excess(probe, List.of(tomcat)), excess(probe, List.of(webFlux)))
            : excess(probe, List.of(tomcat, webFlux));
    report.atMost("over the limit: " + probe.id(), excess, 0);
    if (probe.refills()) {
      // A rule that rejects every call is never over its limit.
      report.some("admitted after the last upset: " + probe.id(), admittedAtTheEnd(probe));
    }
  }

  /** The restart of Redis is the last upset of a round. */
  private long admittedAtTheEnd(Probe probe) {
    long recovered = tomcat.outages.stream().mapToLong(Span::end).max().orElse(0);
    return admissions(probe, List.of(tomcat, webFlux)).stream()
        .filter(call -> call.start() > recovered)
        .count();
  }

  private long excess(Probe probe, List<Node> nodes) {
    return probe.excess(admissions(probe, nodes), redis.dataLosses);
  }

  private static List<Span> admissions(Probe probe, List<Node> nodes) {
    return nodes.stream()
        .map(node -> node.traffic.get(probe.id()))
        .filter(Objects::nonNull)
        .flatMap(seen -> seen.counted.stream())
        .toList();
  }
}
