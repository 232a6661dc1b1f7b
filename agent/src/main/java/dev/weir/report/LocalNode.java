package dev.weir.report;

import static java.util.stream.Collectors.toList;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.engine.Engine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** This JVM as a member of the fleet. */
public final class LocalNode {
  private final Engine engine;
  private final Inventory inventory;
  private final Supplier<? extends Collection<String>> hooks;
  private final Health health;
  private final Clock clock;
  private final long started;
  private final ThisJvm jvm = new ThisJvm();
  private final Timeline timeline = new Timeline();

  public LocalNode(
      Engine engine,
      Inventory inventory,
      Supplier<? extends Collection<String>> hooks,
      Health health,
      Clock clock) {
    this.engine = engine;
    this.inventory = inventory;
    this.hooks = hooks;
    this.health = health;
    this.clock = clock;
    this.started = clock.millis();
  }

  /** Brings the timeline up to date. Call about once a second. */
  public synchronized void sample() {
    timeline.sample(clock.millis(), engine.totalAllowed(), engine.totalRejected(), outcomes());
  }

  public synchronized NodeReport report() {
    NodeReport report = new NodeReport();
    report.format = NodeReport.FORMAT;
    report.id = jvm.id();
    report.host = jvm.host();
    report.pid = jvm.pid();
    report.version = String.valueOf(LocalNode.class.getPackage().getImplementationVersion());
    report.started = started;
    report.seen = clock.millis();
    report.degraded = health.degraded();
    report.problems = health.problems();
    report.hooks = new ArrayList<>(hooks.get());
    report.allowed = engine.totalAllowed();
    report.rejected = engine.totalRejected();
    report.outcomes = outcomes();
    report.topKeys =
        engine.topKeys().stream()
            .map(key -> new BusyKey(key.key(), key.allowed(), key.rejected()))
            .collect(toList());
    timeline.sample(report.seen, report.allowed, report.rejected, report.outcomes);
    report.steps = timeline.steps();
    return report;
  }

  public List<Endpoint> endpoints() {
    return inventory.endpoints();
  }

  private Map<String, Outcomes> outcomes() {
    Map<String, Outcomes> outcomes = new TreeMap<>();
    engine.outcomes().forEach((rule, live) -> outcomes.put(rule, Outcomes.of(live)));
    return outcomes;
  }
}
