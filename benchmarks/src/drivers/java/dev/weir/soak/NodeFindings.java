package dev.weir.soak;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one JVM did through the upsets, held to its bounds. */
record NodeFindings(Node node) {
  private static final long HEAP_ALLOWANCE_KB = 1024;
  private static final long THREAD_ALLOWANCE = 2;
  private static final long RECOVERY_MILLIS = 10_000;

  void writeTo(Report report) {
    report.heading(node.name);
    table();
    events(report);
    outages(report);
    waits(report);
    report.flat("heap in KB", node.footprints, Footprint::heapKb, HEAP_ALLOWANCE_KB);
    report.flat("threads", node.footprints, Footprint::threads, THREAD_ALLOWANCE);
  }

  private void table() {
    Report.print(
        "%-14s %10s %10s %10s %10s %12s",
        "rule", "requests", "counted", "rejected", "uncounted", "failed_open");
    node.traffic.forEach(
        (id, seen) ->
            Report.print(
                "%-14s %,10d %,10d %,10d %,10d %,12d",
                id,
                seen.sent.get(),
                seen.counted.size(),
                seen.rejected.get(),
                seen.uncounted.size(),
                failedOpen(id)));
    Report.print("");
  }

  private void events(Report report) {
    Metrics metrics = node.metrics;
    report.some("rule reloads", metrics.counter("weir_reloads_total"));
    report.some("keys evicted from memory", metrics.counter("weir_store_evictions_total"));
    report.some("rejections in the block log", metrics.counter("weir_block_log_written_total"));
    report.figure(
        "rejections that the block log lost", metrics.counter("weir_block_log_lost_total"));
  }

  private void outages(Report report) {
    long whileUp = 0;
    long unreported = 0;
    for (Map.Entry<String, Traffic> rule : node.traffic.entrySet()) {
      List<Span> uncounted = List.copyOf(rule.getValue().uncounted);
      whileUp += uncounted.stream().filter(call -> !call.touchesAny(node.outages)).count();
      unreported += Math.max(0, uncounted.size() - failedOpen(rule.getKey()));
    }
    report.atMost("uncounted while Redis was up", whileUp, 0);
    report.atMost("uncounted, and missing from failed_open", unreported, 0);
    long slowest = node.recoveries.stream().mapToLong(Span::millis).max().orElse(0);
    report.atMost("slowest recovery, in ms", slowest, RECOVERY_MILLIS);
  }

  private void waits(Report report) {
    Traffic waiting = node.traffic.get(Probe.WAITING.id());
    long waited =
        waiting.counted.stream().filter(it -> it.millis() > Probe.WAIT_MILLIS / 2).count();
    report.some("calls admitted after half their wait", waited);
    long longest =
        Stream.concat(waiting.counted.stream(), waiting.uncounted.stream())
            .mapToLong(Span::millis)
            .max()
            .orElse(0);
    report.atMost("longest wait, in ms", longest, Probe.WAIT_MILLIS + Rules.STORE_TIMEOUT_MILLIS);
  }

  private long failedOpen(String rule) {
    return node.metrics.decisions(rule, "failed_open");
  }
}
