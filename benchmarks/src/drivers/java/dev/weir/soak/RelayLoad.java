package dev.weir.soak;

import static dev.weir.it.harness.Request.get;

import dev.weir.it.harness.Connection;
import dev.weir.it.harness.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The clients that make WebFlux call the partner, and those that hang up on it. */
final class RelayLoad implements AutoCloseable {
  static final List<String> HTTP_CLIENTS = List.of("async", "blocking");
  private static final Duration PAUSE = Duration.ofMillis(40);
  private static final long FILLING_MILLIS = 500;

  /** A place in Redis whose return was lost in an outage expires after 12 s. */
  private static final long EXPIRY_MILLIS = 12_000;

  /** The rules with no place in Redis need time only for a last hold to end. */
  private static final long SETTLING_MILLIS = 2 * Partner.HOLD_MILLIS;

  final List<Traffic> patient = new ArrayList<>();

  /** By the id of the rule that they meet. */
  final Map<String, HangUps> impatient = new LinkedHashMap<>();

  /** How many places each rule had left once the load was over. */
  final Map<Route, Long> freePlaces = new EnumMap<>(Route.class);

  /** The most requests that the metrics showed in flight while the places were filled. */
  long shownInFlight;

  private final Node webFlux;
  private final Partner partner;

  RelayLoad(Node webFlux, Partner partner) {
    this.webFlux = webFlux;
    this.partner = partner;
  }

  void start() throws IOException {
    int port = webFlux.app.port();
    for (String client : HTTP_CLIENTS) {
      // A client's first call loads its classes after Weir has let it go, so it would come late.
      webFlux.app.send(get("/" + client + "/warm-up" + Partner.query(0, true)));
    }
    for (String client : HTTP_CLIENTS) {
      patient.add(
          new Traffic(port, 2, PAUSE, n -> request(client, Route.PARTNER, partnersMillis())));
    }
    for (Route route : List.of(Route.BUSY, Route.BUSY_FLEET)) {
      patient.add(new Traffic(port, 2 * Route.PLACES, PAUSE, n -> request("async", route, 150)));
    }
    for (Route route : Route.values()) {
      String path = "/async/" + route.id();
      int mostMillis = route == Route.PARTNER ? 800 : 300;
      impatient.put(
          route.id(), new HangUps(port, mostMillis, () -> path + Partner.query(200, false)));
    }
    impatient.put(Probe.WAITING.id(), new HangUps(port, 500, Probe.WAITING::path));
  }

  @Override
  public void close() {
    patient.forEach(Traffic::close);
    impatient.values().forEach(HangUps::close);
  }

  /** Tries to fill all of each rule's places at once, which fails if one has leaked. */
  void countFreePlaces() throws IOException, InterruptedException {
    for (Route route : Route.values()) {
      long patience = route == Route.BUSY_FLEET ? EXPIRY_MILLIS : SETTLING_MILLIS;
      long start = System.currentTimeMillis();
      boolean lastTry;
      do {
        lastTry = Span.since(start).millis() > patience;
        freePlaces.put(route, fillPlaces(route));
      } while (freePlaces.get(route) < Route.PLACES && !lastTry);
    }
  }

  private long fillPlaces(Route route) throws IOException, InterruptedException {
    long start = System.currentTimeMillis();
    List<Connection> callers = new ArrayList<>();
    for (int i = 0; i < Route.PLACES; i++) {
      callers.add(
          new Connection(webFlux.app.port()).write(request("async", route, FILLING_MILLIS)));
    }
    Thread.sleep(FILLING_MILLIS / 2);
    shownInFlight = Math.max(shownInFlight, webFlux.readMetrics().gauge("weir_overload_in_flight"));
    for (Connection caller : callers) {
      try (caller) {
        caller.answer();
      }
    }
    return Span.mostAtOnce(
        partner.calls(route).stream()
            .filter(call -> call.asked() >= start)
            .map(Partner.Call::running)
            .toList());
  }

  /** It is slow for one second in three. The places hold calls back then, and else the limit. */
  private static long partnersMillis() {
    return System.currentTimeMillis() / 1000 % 3 == 0 ? 400 : 10;
  }

  private static Request request(String client, Route route, long millis) {
    return get("/" + client + "/" + route.id() + Partner.query(millis, true));
  }
}
