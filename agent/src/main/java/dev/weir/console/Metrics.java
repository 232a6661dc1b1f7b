package dev.weir.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.console.server.Reply;
import dev.weir.engine.Engine;
import dev.weir.fleet.Outcomes;
import dev.weir.outbound.Partner;
import dev.weir.overload.OverloadStatus;
import dev.weir.redis.client.Latencies;
import dev.weir.rule.Config;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.stats.RuleOutcomes;
import dev.weir.store.Store;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** This JVM's figures for Prometheus. No label holds anything of a request to the app. */
public final class Metrics {

  static final double NANOS_PER_SECOND = 1e9;

  private final Engine engine;
  private final Store store;
  private final @Nullable Latencies latencies;
  private final Health health;
  private final LongSupplier reloads;
  private final LongSupplier logWritten;
  private final LongSupplier logLost;

  /** {@code latencies} is null unless the store is Redis. */
  public Metrics(
      Engine engine,
      Store store,
      @Nullable Latencies latencies,
      Health health,
      LongSupplier reloads,
      LongSupplier logWritten,
      LongSupplier logLost) {
    this.engine = engine;
    this.store = store;
    this.latencies = latencies;
    this.health = health;
    this.reloads = reloads;
    this.logWritten = logWritten;
    this.logLost = logLost;
  }

  /** {@code partners} are the hosts that this JVM has called. */
  public String text(List<Partner> partners) {
    List<MetricSnapshot> all = new ArrayList<>();
    Collections.addAll(
        all,
        decisions(),
        unmet(),
        counter("weir_reloads", "Reloads of the rules file that took effect.", reloads),
        gauge("weir_store_up", "1 while the store answers.", !health.storeFailing()),
        gauge("weir_store_keys", "Counts that the store holds.", keys()),
        counter("weir_store_evictions", "Live keys dropped for want of room.", store::evictions),
        counter("weir_log_dropped", "Lines that the log could not take.", health.log::dropped),
        counter("weir_block_log_written", "Rejections written to the block log.", logWritten),
        counter("weir_block_log_lost", "Rejections that the block log lost.", logLost));
    all.addAll(state(engine.snapshot().enabled, engine.snapshot().rules().size(), health));
    all.addAll(RulesFileMetrics.of(engine.snapshot().config, health));
    all.addAll(overload(engine.overload()));
    all.addAll(OutboundMetrics.of(partners));
    if (latencies != null) {
      all.add(latency(latencies));
    }
    return write(all);
  }

  /** The figures of a JVM that has no rules, and so no store or engine to tell of. */
  static String ofUnprotected(Health health) {
    List<MetricSnapshot> all = new ArrayList<>(state(false, 0, health));
    all.addAll(RulesFileMetrics.of(Config.EMPTY, health));
    return write(all);
  }

  static Reply reply(String text) {
    return Reply.of("text/plain", text.getBytes(UTF_8))
        .with("Content-Type", PrometheusTextFormatWriter.CONTENT_TYPE);
  }

  private static List<MetricSnapshot> state(boolean enabled, int rules, Health health) {
    return Arrays.asList(
        failures(health),
        gauge("weir_enabled", "1 while limiting is switched on.", enabled),
        gauge("weir_degraded", "1 while any layer is failing.", health.degraded()),
        gauge("weir_problems", "Failing layers and standing warnings.", health.problems().size()),
        gauge("weir_rules", "Rules in force.", rules));
  }

  private static String write(List<MetricSnapshot> all) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(out, new MetricSnapshots(all));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new String(out.toByteArray(), UTF_8);
  }

  /** Every rule has its series from the start, so that rate() sees its first rejection. */
  private MetricSnapshot decisions() {
    CounterSnapshot.Builder decisions =
        CounterSnapshot.builder().name("weir_decisions").help("What each rule has decided.");
    Map<String, RuleOutcomes> byRule = engine.outcomes();
    Snapshot rules = engine.snapshot();
    for (Rule rule : rules.rules()) {
      RuleOutcomes live = byRule.get(rule.id());
      Outcomes outcomes = live == null ? Outcomes.NONE : Outcomes.of(live);
      Labels labels = Labels.of("rule", rule.id());
      decisions
          .dataPoint(count(labels.add("outcome", "allowed"), outcomes.allowed))
          .dataPoint(count(labels.add("outcome", "rejected"), outcomes.rejected))
          .dataPoint(count(labels.add("outcome", "shadow"), outcomes.shadow))
          .dataPoint(count(labels.add("outcome", "failed_open"), outcomes.failedOpen));
    }
    Rule overload = rules.overload.rule;
    RuleOutcomes turnedAway = byRule.get(overload.id());
    long rejected = turnedAway == null ? 0 : turnedAway.rejected();
    // A rule of the file may have the same id. Its series then holds these calls too.
    if ((rules.overload.mode != Mode.OFF || rejected > 0)
        && !rules.rule(overload.id()).isPresent()) {
      decisions.dataPoint(count(Labels.of("rule", overload.id(), "outcome", "rejected"), rejected));
    }
    return decisions.build();
  }

  /** These calls are apart from the decisions, whose sum is the calls that a rule applied to. */
  private MetricSnapshot unmet() {
    CounterSnapshot.Builder unmet =
        CounterSnapshot.builder()
            .name("weir_conditions_unmet")
            .help("Calls that a rule's pattern matched, but its when or unless left out.");
    Map<String, RuleOutcomes> byRule = engine.outcomes();
    for (Rule rule : engine.snapshot().rules()) {
      RuleOutcomes live = byRule.get(rule.id());
      long calls = live == null ? 0 : live.unmet();
      if (rule.isConditional() || calls > 0) {
        unmet.dataPoint(count(Labels.of("rule", rule.id()), calls));
      }
    }
    return unmet.build();
  }

  /** A figure that Weir does not know has no series, as a 0 would claim that all is calm. */
  static List<MetricSnapshot> overload(OverloadStatus status) {
    List<MetricSnapshot> known = new ArrayList<>();
    if (status.inFlight != null) {
      known.add(gauge("weir_overload_active", "1 while the app is overloaded.", status.active));
      known.add(gauge("weir_overload_in_flight", "Requests in flight.", status.inFlight));
    }
    if (status.limit != null) {
      known.add(
          gauge(
              "weir_overload_limit",
              "Calls that strained endpoints may have in flight.",
              status.limit));
    }
    if (status.inFlight != null || status.incidentCount > 0) {
      known.add(
          counter("weir_overload_incidents", "Overloads that began.", () -> status.incidentCount));
    }
    return known;
  }

  private static MetricSnapshot failures(Health health) {
    CounterSnapshot.Builder failures =
        CounterSnapshot.builder().name("weir_failures").help("Failures inside Weir, by layer.");
    for (Layer layer : health.layers()) {
      failures.dataPoint(count(Labels.of("layer", layer.name), layer.failures()));
    }
    return failures.build();
  }

  private double keys() {
    long keys = store.keys();
    return keys == Store.UNKNOWN ? Double.NaN : keys;
  }

  private static MetricSnapshot latency(Latencies latencies) {
    double[] bounds =
        DoubleStream.concat(
                Arrays.stream(latencies.boundsNanos()).mapToDouble(n -> n / NANOS_PER_SECOND),
                DoubleStream.of(Double.POSITIVE_INFINITY))
            .toArray();
    return HistogramSnapshot.builder()
        .name("weir_store_latency_seconds")
        .help("How long calls waited for Redis, time-outs included.")
        .dataPoint(
            HistogramDataPointSnapshot.builder()
                .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, latencies.counts()))
                .sum(latencies.totalNanos() / NANOS_PER_SECOND)
                .build())
        .build();
  }

  private static MetricSnapshot counter(String name, String help, LongSupplier value) {
    return CounterSnapshot.builder()
        .name(name)
        .help(help)
        .dataPoint(count(Labels.EMPTY, value.getAsLong()))
        .build();
  }

  static CounterDataPointSnapshot count(Labels labels, long value) {
    return CounterDataPointSnapshot.builder().labels(labels).value((double) value).build();
  }

  static MetricSnapshot gauge(String name, String help, boolean value) {
    return gauge(name, help, value ? 1 : 0);
  }

  private static MetricSnapshot gauge(String name, String help, double value) {
    return GaugeSnapshot.builder()
        .name(name)
        .help(help)
        .dataPoint(GaugeDataPointSnapshot.builder().value(value).build())
        .build();
  }
}
