package dev.weir.replay;

import static dev.weir.replay.Caveats.note;
import static java.util.stream.Collectors.toList;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Log;
import dev.weir.engine.Engine;
import dev.weir.peaks.Clients;
import dev.weir.peaks.Demand;
import dev.weir.peaks.Peaks;
import dev.weir.rejections.Blocked;
import dev.weir.replay.format.AccessLine;
import dev.weir.replay.format.ReadOptions;
import dev.weir.replay.log.MergedLogs;
import dev.weir.replay.log.SkippedLines;
import dev.weir.rule.Config;
import dev.weir.rule.Rule;
import dev.weir.rule.RuleSpec;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.source.ValueSource;
import dev.weir.stats.RuleOutcomes;
import dev.weir.store.Store;
import dev.weir.store.memory.MemoryStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Puts each logged request through two engines. One enforces the rules, on a store of its own in
 * memory. The other is on {@link Demand}, and shows which limits the traffic would have needed.
 */
public final class Replay {
  /** Hears how far a replay has come, every so many requests. */
  public interface Progress {
    void reached(long requests, long logTime);
  }

  private static final int PROGRESS_EVERY = 50_000;

  private final Config config;
  private final Result result;
  private final Store counts;
  private final Demand demand;
  private final Doubts doubts;
  private final Contents contents;
  private final Caveats caveats;
  private final Engine enforcing;
  private final Engine measuring;
  private boolean anyRuleRejected;

  private Replay(Snapshot rules, Contents contents, SkippedLines skipped) {
    this.contents = contents;
    config = rules.config;
    result = new Result(config, skipped);
    rules.rules().forEach(rule -> result.rules.put(rule.id(), new RuleResult(rule, contents)));
    Clock clock = () -> result.to;
    Health health = new Health(new Log(System.err, Log.Level.ERROR, Clock.SYSTEM), Clock.SYSTEM);
    List<RuleSpec> specs =
        rules.rules().stream().map(rule -> Gaps.replayable(rule, contents)).collect(toList());
    counts = new MemoryStore(config.store.maxMemoryBytes, clock, health);
    demand = new Demand(rules.rules(), clock);
    doubts = new Doubts(rules, contents);
    caveats = new Caveats(rules, contents);
    enforcing = new Engine(counts, clock, health);
    enforcing.publish(Snapshot.of(config, specs).withoutOverload());
    enforcing.onBlocked(this::noteRejection);
    measuring = new Engine(demand, clock, health);
    measuring.publish(Snapshot.of(config, specs).withoutOverload());
  }

  public static Result run(Snapshot rules, Logs logs, Progress progress) throws IOException {
    Contents contents = new Contents(rules);
    SkippedLines skipped = new SkippedLines();
    ReadOptions options =
        new ReadOptions(contents.headers(), logs.members, logs.zone, rules.config.timezone);
    try (MergedLogs lines = new MergedLogs(options, skipped)) {
      for (Path log : logs.paths) {
        lines.add(log, contents::sample);
      }
      logs.checkZone(contents.formats());
      Replay replay = new Replay(rules, contents, skipped);
      replay.playAll(lines, progress);
      if (replay.result.requests == 0) {
        throw lines.noRequestIn(logs.paths.get(0));
      }
      // A stream may have changed its format since it was sampled.
      logs.checkZone(replay.result.formats);
      logs.checkMembers(replay.result.formats);
      replay.conclude(logs);
      return replay.result;
    }
  }

  private void playAll(MergedLogs lines, Progress progress) throws IOException {
    for (AccessLine line = lines.next(); line != null; line = lines.next()) {
      result.from = result.requests++ == 0 ? line.time() : result.from;
      result.to = line.time();
      result.formats.add(line.format());
      play(line);
      if (result.requests % PROGRESS_EVERY == 0) {
        // Expired keys would fill the store, and make every look-up a cache miss.
        counts.cleanUp();
        progress.reached(result.requests, line.time());
      }
    }
  }

  private void play(AccessLine line) {
    LoggedCall call = LoggedCall.of(line, config.identity, contents);
    caveats.countLine(line);
    if (call != null && call.runThrough(measuring)) {
      doubts.count(call);
      anyRuleRejected = false;
      call.copy().runThrough(enforcing);
      result.rejected += anyRuleRejected ? 1 : 0;
      caveats.countMatched(call);
    }
  }

  private void noteRejection(Blocked blocked) {
    anyRuleRejected = true;
    RuleResult rule = Objects.requireNonNull(result.rules.get(blocked.rule));
    rule.rejected++;
    rule.hardestHit.count(blocked.key);
  }

  private void conclude(Logs logs) {
    Map<String, RuleOutcomes> seen = measuring.outcomes();
    for (RuleResult rule : result.rules.values()) {
      RuleOutcomes outcomes = seen.get(rule.rule.id());
      if (rule.obstacle == null && outcomes != null) {
        conclude(rule, outcomes);
      }
    }
    if (logs.assumesZone(result.formats)) {
      result.notes.add(
          "HAProxy's times name no zone, and were taken as "
              + config.timezoneName()
              + ". Give --zone if its clock is in another.");
    }
    String leftovers = result.skipped.leftovers();
    if (leftovers != null) {
      result.notes.add(leftovers);
    }
    caveats.addTo(result.notes);
    note(
        result.notes,
        counts.evictions(),
        "live keys were evicted, so rejections may be missing. Raise store.max-memory.");
  }

  private void conclude(RuleResult rule, RuleOutcomes outcomes) {
    rule.matched = outcomes.checked();
    rule.unmet = outcomes.unmet();
    for (Clients clients : demand.of(rule.rule.id())) {
      Peaks peaks = clients.peaks();
      if (peaks.clients > 0) {
        rule.peaks.add(peaks);
      }
    }
    rule.notes.addAll(Gaps.partial(rule.rule));
    doubts
        .of(rule.rule)
        .forEach(
            (narrower, count) ->
                note(
                    rule.notes,
                    count,
                    "requests are counted here, but fall to "
                        + narrower
                        + " if its condition held, which the log cannot tell."));
    caveats.addTo(rule);
    note(
        rule.notes,
        outcomes.keyMissing(),
        "requests lack its key in the log, and were " + withoutKey(rule.rule));
  }

  private static String withoutKey(Rule rule) {
    if (rule.skipsMissingKey) {
      return "skipped.";
    }
    boolean byAddress = rule.keyParts().stream().allMatch(part -> part.kind == ValueSource.Kind.IP);
    return byAddress ? "counted as one client." : "counted by address.";
  }
}
