package dev.weir.soak;

import static dev.weir.it.harness.Request.get;

import dev.weir.it.harness.Await;
import dev.weir.it.harness.Build;
import dev.weir.race.RacedApp;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps Tomcat and WebFlux under load, through rounds of a reload, a redeploy, a restart of Redis
 * and an overload.
 */
public final class Soak {
  private static final Duration ROUND = Duration.ofSeconds(30);
  private static final int FEWEST_ROUNDS = 6;

  /** Weir starts no incident in an app's first 4 s of traffic, and must see the pool calm. */
  private static final Duration FIRST_CALM = Duration.ofSeconds(5);

  private final List<Span> redeploys = new ArrayList<>();
  private final Tomcat container = new Tomcat();
  private final RestartingRedis redis;
  private final Partner partner;
  private final Report report;
  private final Rules rules;
  private final Node tomcat;
  private final Node webFlux;
  private final List<Node> nodes;

  private Soak(RestartingRedis redis, Partner partner, Report report) throws IOException {
    this.redis = redis;
    this.partner = partner;
    this.report = report;
    rules = new Rules(redis.url(), partner.url());
    tomcat = new Node("Tomcat", container, rules.forRound(0));
    webFlux = new Node("WebFlux", RacedApp.relay(partner.url()), rules.forRound(0));
    nodes = List.of(tomcat, webFlux);
  }

  /** Takes the duration, such as 90s or 10m. */
  public static void main(String[] args) {
    Report report = new Report();
    report.attempt(
        () -> {
          Duration duration = Duration.parse("PT" + args[0]);
          try (RestartingRedis redis = new RestartingRedis(Build.newRunFolder().resolve("redis"));
              Partner partner = new Partner()) {
            new Soak(redis, partner, report).run(duration);
          }
        });
    System.exit(report.conclude());
  }

  private void run(Duration duration) throws IOException {
    try (tomcat;
        webFlux) {
      container.awaitApps(tomcat.app);
      nodes.forEach(this::startProbes);
      RelayLoad relay = new RelayLoad(webFlux, partner);
      relay.start();
      Overloads overloads = new Overloads(tomcat);

      report.attempt(() -> rounds(overloads, duration));

      nodes.forEach(node -> node.traffic.values().forEach(it -> report.attempt(it::close)));
      report.attempt(overloads::close);
      report.attempt(relay::close);
      report.attempt(relay::countFreePlaces);
      report.attempt(this::readLastMetrics);

      nodes.forEach(node -> report.attempt(() -> new NodeFindings(node).writeTo(report)));
      new FleetFindings(tomcat, webFlux, overloads, relay, redis, redeploys).writeTo(report);
      new RelayFindings(webFlux, relay, partner).writeTo(report);
      new OverloadFindings(overloads, nodes).writeTo(report);
    }
  }

  private void startProbes(Node node) {
    Await.until(node::counts, () -> "Weir counts nothing: " + node.app.jvm());
    for (Probe probe : Probe.ALL) {
      if (node == tomcat || !probe.equals(Probe.REDEPLOYED)) {
        node.traffic.put(
            probe.id(),
            new Traffic(node.app.port(), 2, Duration.ofMillis(40), n -> get(probe.path())));
      }
    }
  }

  private void startNewKeys(Node node) {
    // A full store may drop a key that is not blocked yet, so new keys wait for the probes.
    Await.until(
        () -> node.traffic.values().stream().allMatch(seen -> seen.rejected.get() > 0),
        () -> "A probe is never rejected by " + node.name);
    newKeys(node, "flood", Duration.ofMillis(20));
    newKeys(node, "flood-memory", Duration.ofMillis(3));
  }

  /** Each request has a path and a key of its own. */
  private static void newKeys(Node node, String rule, Duration pause) {
    String path = Tomcat.STEADY + "/" + rule + "/";
    node.traffic.put(
        rule,
        new Traffic(node.app.port(), 2, pause, n -> get(path + n).with("X-Key", node.name + n)));
  }

  private void rounds(Overloads overloads, Duration duration) throws Exception {
    Thread.sleep(FIRST_CALM.toMillis());
    nodes.forEach(this::startNewKeys);

    long rounds = Math.max(FEWEST_ROUNDS, duration.dividedBy(ROUND));
    long start = System.currentTimeMillis();
    Report.print(
        "%5s %8s %15s %8s %8s %16s %8s",
        "round", "seconds", "Tomcat heap KB", "threads", "loaders", "WebFlux heap KB", "threads");
    for (int round = 1; round <= rounds; round++) {
      round(round, overloads);
      Thread.sleep(Math.max(0, duration.toMillis() * round / rounds - Span.since(start).millis()));
      Footprint ofTomcat = tomcat.measure();
      Footprint ofWebFlux = webFlux.measure();
      Report.print(
          "%5d %8d %,15d %8d %8d %,16d %8d",
          round,
          Span.since(start).millis() / 1000,
          ofTomcat.heapKb(),
          ofTomcat.threads(),
          ofTomcat.appLoaders(),
          ofWebFlux.heapKb(),
          ofWebFlux.threads());
    }
  }

  /** Redis loses its data in every other round, so the order changes every two rounds. */
  private void round(int round, Overloads overloads) throws Exception {
    if (round % 4 < 2) {
      upsets(round);
      overloads.flood(this::readConsoles);
    } else {
      overloads.flood(() -> upsets(round));
      readConsoles();
    }
  }

  private void upsets(int round) throws IOException, InterruptedException {
    for (Node node : nodes) {
      node.app.reload(rules.forRound(round));
    }
    long start = System.currentTimeMillis();
    container.redeploy(tomcat.app);
    redeploys.add(Span.since(start));
    redis.restart(nodes);
  }

  private void readConsoles() {
    nodes.forEach(node -> report.attempt(node::readConsole));
  }

  private void readLastMetrics() throws InterruptedException {
    // A request ends just after its answer is sent, so the last one may still be in flight.
    Thread.sleep(1000);
    nodes.forEach(Node::readMetrics);
  }
}
