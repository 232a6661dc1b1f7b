package dev.weir.soak;

import static dev.weir.it.harness.Request.get;

import dev.weir.it.harness.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A script that floods Tomcat's small pool of connections, and the customers who share it. */
final class Overloads implements AutoCloseable {
  private static final Request REPORT = get(Tomcat.POOL + "/report").from("203.0.113.9");
  private static final int SCRIPTS_CONNECTIONS = 64;
  private static final Duration PAUSE = Duration.ofMillis(200);

  /** How long the soak waits for an incident to begin, or to end. */
  private static final long PATIENCE_MILLIS = 15_000;

  /** How long a flood goes on at least, once its incident has begun. */
  private static final long INCIDENT_MILLIS = 3_000;

  final List<Flood> floods = new ArrayList<>();

  /** Each has an address of its own, and they call all the time. */
  final Traffic customers;

  /** The script's address also calls gently all the time, and must be served between floods. */
  final Traffic trickle;

  private final Node tomcat;

  /**
   * @param span from the script's first request to its last answer
   * @param began whether an incident began
   * @param aftermath from that last answer until there was no incident
   */
  record Flood(Traffic script, Span span, boolean began, Span aftermath) {}

  Overloads(Node tomcat) {
    this.tomcat = tomcat;
    int port = tomcat.app.port();
    customers =
        new Traffic(port, 2, PAUSE, n -> get(Tomcat.POOL + "/order").from("198.51.100." + n % 20));
    trickle = new Traffic(port, 1, PAUSE, n -> REPORT);
  }

  /** Floods the pool, takes a step during the incident, and waits for that to end. */
  void flood(Step meanwhile) throws Exception {
    long start = System.currentTimeMillis();
    Traffic script = new Traffic(tomcat.app.port(), SCRIPTS_CONNECTIONS, PAUSE, n -> REPORT);
    boolean began;
    try (script) {
      began = soon(this::overloaded);
      long noticed = System.currentTimeMillis();
      meanwhile.run();
      Thread.sleep(Math.max(0, INCIDENT_MILLIS - Span.since(noticed).millis()));
    }
    Span span = Span.since(start);
    soon(() -> !overloaded());
    floods.add(new Flood(script, span, began, Span.since(span.end())));
  }

  List<Traffic> clients() {
    return Stream.concat(Stream.of(customers, trickle), floods.stream().map(Flood::script))
        .toList();
  }

  @Override
  public void close() {
    customers.close();
    trickle.close();
  }

  private boolean overloaded() {
    return tomcat.readMetrics().gauge("weir_overload_active") == 1;
  }

  private static boolean soon(BooleanSupplier condition) throws InterruptedException {
    long start = System.currentTimeMillis();
    while (!condition.getAsBoolean()) {
      if (Span.since(start).millis() > PATIENCE_MILLIS) {
        return false;
      }
      Thread.sleep(PAUSE.toMillis());
    }
    return true;
  }
}
