package dev.weir.soak;

import dev.weir.soak.Partner.Call;
import java.util.List;

/** What the partner saw of the calls from WebFlux, held to the manual's promises. */
record RelayFindings(Node webFlux, RelayLoad load, Partner partner) {
  /** A call that has booked a moment this soon after the start of a hold may still leave. */
  private static final long BOOKED_MILLIS = 40;

  /** For the partner's answer to reach Weir, and for a call that has left to reach the partner. */
  private static final long TRAVEL_MILLIS = 100;

  void writeTo(Report report) {
    report.heading("Places and hang-ups on WebFlux");
    load.impatient.forEach((rule, client) -> report.some("hang-ups: " + rule, client.left.get()));
    for (Route route : Route.values()) {
      places(report, route);
    }
    report.some("shown in flight while the places were filled", load.shownInFlight);
    // The collection in each round would free a leaked place before the last check found it.
    report.atMost("places freed late", webFlux.app.log().lines("was freed late").size(), 0);

    report.heading("Outbound calls");
    List<Call> calls = limited(Route.PARTNER);
    for (String client : RelayLoad.HTTP_CLIENTS) {
      long made = calls.stream().filter(call -> call.client().equals(client)).count();
      report.some("calls to the partner: " + client, made);
    }
    report.atMost("most calls in a second", mostInASecond(calls), Route.PARTNER_CALLS_A_SECOND + 1);
    holds(report, calls);
  }

  private void places(Report report, Route route) {
    report.some("rejections: " + route.id(), webFlux.metrics.decisions(route.id(), "rejected"));
    // A hang-up frees its place, though the partner goes on with the call.
    List<Span> running = limited(route).stream().filter(Call::patient).map(Call::running).toList();
    report.exactly("most calls at once: " + route.id(), Span.mostAtOnce(running), Route.PLACES);
    report.exactly(
        "places free at the end: " + route.id(),
        load.freePlaces.getOrDefault(route, 0L),
        Route.PLACES);
  }

  private void holds(Report report, List<Call> calls) {
    List<Span> holds =
        calls.stream()
            .filter(Call::toldToStop)
            .map(call -> call.running().end())
            .map(answered -> new Span(answered, answered + Partner.HOLD_MILLIS - 1))
            .filter(hold -> !hold.touchesAny(webFlux.outages))
            .map(hold -> new Span(hold.start() + BOOKED_MILLIS + TRAVEL_MILLIS, hold.end()))
            .toList();
    report.some("holds", holds.size());
    long during =
        calls.stream().filter(call -> Span.at(call.running().start()).touchesAny(holds)).count();
    report.atMost("calls during a hold", during, 0);
  }

  /** The calls that the rule had to limit. */
  private List<Call> limited(Route route) {
    return partner.calls(route).stream()
        .filter(call -> !route.needsRedis() || !call.whole().touchesAny(webFlux.outages))
        .toList();
  }

  private static long mostInASecond(List<Call> calls) {
    return Span.mostAtOnce(
        calls.stream()
            .map(call -> call.running().start())
            .map(arrival -> new Span(arrival, arrival + 1000))
            .toList());
  }
}
