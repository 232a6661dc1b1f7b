package dev.weir.soak;

import dev.weir.soak.Overloads.Flood;
import java.util.List;
import java.util.function.Predicate;

/** What overload protection did about the floods, held to the manual's promises. */
record OverloadFindings(Overloads overloads, List<Node> nodes) {
  /** An incident ends 3 s after the app has room. The rest is for the queue and the polling. */
  private static final long ENDING_MILLIS = 5_000;

  void writeTo(Report report) {
    report.heading("Overload protection");
    List<Flood> floods = overloads.floods;
    report.some("floods", floods.size());
    report.exactly("floods that began an incident", count(Flood::began), floods.size());
    long incidents =
        nodes.stream().mapToLong(it -> it.metrics.counter("weir_overload_incidents_total")).sum();
    report.exactly("incidents in both JVMs", incidents, floods.size());
    long slowest = floods.stream().mapToLong(flood -> flood.aftermath().millis()).max().orElse(0);
    report.atMost("slowest end of an incident, in ms", slowest, ENDING_MILLIS);
    callers(report, floods);
    for (Node node : nodes) {
      nothingHeld(report, node);
    }
  }

  private void callers(Report report, List<Flood> floods) {
    report.some(
        "script's calls turned away",
        floods.stream().mapToLong(flood -> flood.script().turnedAway.size()).sum());
    report.exactly(
        "floods with customers served among refusals",
        count(flood -> servedAmongRefusals(flood) > 0),
        floods.size());
    report.figure(
        "customers served among refusals",
        floods.stream().mapToLong(this::servedAmongRefusals).sum());
    report.atMost("customers turned away", overloads.customers.turnedAway.size(), 0);
    List<Span> spans = floods.stream().map(Flood::span).toList();
    long inCalm = overloads.trickle.turnedAway.stream().filter(it -> !it.touchesAny(spans)).count();
    report.some(
        "script's calls served in calm",
        overloads.trickle.uncounted.stream().filter(it -> !it.touchesAny(spans)).count());
    report.atMost("script's calls turned away in calm", inCalm, 0);
  }

  /** The customers' calls that were served between the script's first refusal and its last. */
  private long servedAmongRefusals(Flood flood) {
    long[] refusals = flood.script().turnedAway.stream().mapToLong(Span::end).sorted().toArray();
    if (refusals.length == 0) {
      return 0;
    }
    // No rule covers the pool, so every call that it serves is uncounted.
    return overloads.customers.uncounted.stream()
        .filter(call -> call.start() >= refusals[0] && call.end() <= refusals[refusals.length - 1])
        .count();
  }

  private static void nothingHeld(Report report, Node node) {
    Metrics last = node.metrics;
    report.atMost(node.name + ": incidents at the end", last.gauge("weir_overload_active"), 0);
    report.exactly(node.name + ": in flight at the end", last.gauge("weir_overload_in_flight"), 0);
    long limits = last.find("weir_overload_limit").stream().count();
    report.atMost(node.name + ": limits in force at the end", limits, 0);
  }

  private long count(Predicate<Flood> test) {
    return overloads.floods.stream().filter(test).count();
  }
}
