package dev.weir.fleet;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.engine.Engine;
import dev.weir.inventory.Endpoint;
import dev.weir.inventory.Inventory;
import dev.weir.outbound.Partner;
import dev.weir.rule.Config;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.stats.Stats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** This JVM as a member of the fleet. */
public final class LocalNode {
  private final Engine engine;
  private final Inventory inventory;
  private final Supplier<List<Partner>> partners;
  private final Supplier<? extends Collection<String>> hooks;
  private final Health health;
  private final Clock clock;
  private final long started;
  private final ThisJvm jvm = new ThisJvm();
  private final Timeline timeline = new Timeline();
  private final KeyTimeline keys = new KeyTimeline();
  private final Config atStart;
  private volatile boolean stopped;

  /** {@code started} is when Weir started in this JVM, and part of its name in the fleet. */
  public LocalNode(
      Engine engine,
      Inventory inventory,
      Supplier<List<Partner>> partners,
      Supplier<? extends Collection<String>> hooks,
      Health health,
      Clock clock,
      long started) {
    this.engine = engine;
    this.inventory = inventory;
    this.partners = partners;
    this.hooks = hooks;
    this.health = health;
    this.clock = clock;
    this.started = started;
    this.atStart = engine.snapshot().config;
  }

  /** Brings the timeline up to date. Call about once a second. */
  public synchronized void sample() {
    sample(clock.millis());
  }

  private void sample(long now) {
    timeline.sample(now, engine.totalAllowed(), engine.totalRejected(), engine.totalShadow());
    Set<String> shared = BusyKey.sharedUnder(engine.snapshot());
    keys.sample(now, busyKeys(engine.takeKeyGains(), shared));
  }

  /** Every report from now on says that this JVM has stopped. */
  public void stop() {
    stopped = true;
  }

  /** As {@link NodeReport#member}. */
  public String member() {
    return jvm.id() + ":" + started;
  }

  public synchronized NodeReport report() {
    NodeReport report = new NodeReport();
    report.format = NodeReport.FORMAT;
    report.id = jvm.id();
    report.host = jvm.host;
    report.pid = jvm.pid;
    report.version = String.valueOf(LocalNode.class.getPackage().getImplementationVersion());
    report.started = started;
    report.seen = clock.millis();
    describeState(report);
    report.hooks = new ArrayList<>(hooks.get());
    report.allowed = engine.totalAllowed();
    report.rejected = engine.totalRejected();
    report.outcomes = new TreeMap<>();
    engine.outcomes().forEach((rule, live) -> report.outcomes.put(rule, Outcomes.of(live)));
    report.topKeys = busyKeys(engine.topKeys(), Collections.emptySet());
    report.partners = partners();
    report.watched = engine.sightings.watched();
    sample(report.seen);
    report.steps = timeline.steps();
    report.hourKeys = keys.busiest(report.seen);
    return report;
  }

  private void describeState(NodeReport report) {
    Snapshot rules = engine.snapshot();
    report.degraded = health.degraded();
    report.problems = health.problems();
    report.warnings = health.warnings();
    report.failures = health.failures();
    report.fileErrors = health.fileErrors();
    report.storeFailing = health.storeFailing();
    report.fallback = Fallback.of(rules, atStart.store.onFailure);
    report.spread = atStart.store.spreads();
    report.stopped = stopped;
    report.unprotected = rules.config.equals(Config.EMPTY);
    report.rulesDigest = rules.config.digest();
    report.rulesFromCopy = health.rulesFromCopy();
    report.switchedOff = !rules.enabled;
    report.offInFile = !rules.config.enabled;
    report.overload = new OverloadReport(engine.overload(), rules);
    report.logOffInFile = !atStart.blockLog.enabled;
    report.logOff = !rules.logEnabled || report.logOffInFile;
  }

  private static List<BusyKey> busyKeys(List<Stats.Key> keys, Set<String> shared) {
    List<BusyKey> busy = new ArrayList<>();
    for (Stats.Key key : keys) {
      busy.add(new BusyKey(key.key, shared.contains(key.key), key.allowed, key.rejected));
    }
    return busy;
  }

  public List<Endpoint> endpoints() {
    return inventory.endpoints();
  }

  public List<Partner> partners() {
    return partners.get();
  }
}
