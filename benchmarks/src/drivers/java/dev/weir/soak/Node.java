package dev.weir.soak;

import static dev.weir.it.harness.Request.get;

import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Ports;
import dev.weir.it.harness.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One JVM of the fleet, and what the run has seen of it. */
final class Node implements AutoCloseable {
  final String name;
  final App app;

  /** The clients of each rule that has a limit, by the rule's id. */
  final Map<String, Traffic> traffic = new LinkedHashMap<>();

  /** From each kill of Redis until this JVM counts again. */
  final List<Span> outages = new ArrayList<>();

  /** From each return of Redis until this JVM counts again. */
  final List<Span> recoveries = new ArrayList<>();

  final List<Footprint> footprints = new ArrayList<>();

  /** As they were last read. */
  Metrics metrics = new Metrics("");

  private final Api console = new Api(Ports.free(), UUID.randomUUID().toString());
  private final Launch launch;

  Node(String name, Program program, String rules) throws IOException {
    this.name = name;
    launch = new Launch(program).rules(rules);
    Report.print("The logs of %s are in %s", name, launch.folder());
    launch.env("CONSOLE_PORT", "" + console.port()).env("CONSOLE_TOKEN", console.token());
    launch.flags("-Xmx128m", "-XX:TieredStopAtLevel=4");
    // Or a full collection keeps soft references, and leaves dead space that counts as int arrays.
    launch.flags("-XX:SoftRefLRUPolicyMSPerMB=0", "-XX:MarkSweepDeadRatio=0");
    app = launch.start();
  }

  /** Whether Redis counts a call that this JVM gets now. */
  boolean counts() {
    try {
      return Traffic.wasCounted(app.send(get(Tomcat.STEADY + "/recovery")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Metrics readMetrics() {
    try {
      metrics = new Metrics(console.send(get("/metrics")).body());
      return metrics;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void readConsole() throws IOException {
    readMetrics();
    for (String route :
        List.of(
            "status", "stats", "rules", "endpoints", "blocks?group=rule", "overload", "outbound")) {
      console.get("/api/" + route);
    }
  }

  Footprint measure() throws IOException {
    int round = footprints.size() + 1;
    Footprint now = Footprint.of(app.jvm(), launch.folder().resolve("jcmd/" + round));
    footprints.add(now);
    return now;
  }

  @Override
  public void close() {
    app.close();
  }
}
