package dev.weir.trial;

import static java.util.stream.Collectors.toList;

import dev.weir.base.Health;
import dev.weir.base.Log;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.engine.Resume;
import dev.weir.outbound.RetryAfter;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Binding;
import dev.weir.rule.Config;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.rule.RuleSpec;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.store.memory.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts one test's calls through an engine of its own, which counts in memory. */
final class TestRun {
  /** A test has one caller, whose counts must never be evicted. */
  private static final long MEMORY = 1L << 30;

  final Engine engine;
  final Health health;
  final TestClock clock;

  /** The number of the first call that is rejected, from 1, or else 0. */
  long firstRejected;

  private final RuleTest test;
  private final List<Binding> onMethod;
  private final List<Blocked> announced = new ArrayList<>();
  private long decided;

  /** The rules that do not apply are left out, as a large file's would make each test slow. */
  TestRun(RuleTest test, Snapshot rules, RulesMet met) {
    this.test = test;
    Config config = rules.config;
    Set<String> ids = met.applying.stream().map(Rule::id).collect(Collectors.toSet());
    List<RuleSpec> specs =
        rules.rules().stream()
            .filter(rule -> ids.contains(rule.id()))
            .map(rule -> rule.spec)
            .collect(toList());
    clock = new TestClock(config.timezone);
    health = new Health(new Log(System.err, Log.Level.OFF, clock), clock);
    engine = new Engine(new MemoryStore(MEMORY, clock, health), clock, health);
    engine.publish(Snapshot.of(config, specs).withoutOverload());
    engine.onBlocked(announced::add);
    onMethod =
        engine.snapshot().methodRules().stream().map(rule -> rule.on(rule.id())).collect(toList());
  }

  /** Gives the last call, or null if the waits were too many to follow. */
  @Nullable TestCall play(TestCall like) {
    TestCall call = like;
    for (long number = 1; number <= test.repeat; number++) {
      call = like.next();
      check(call, number, test.request().method == null ? Stage.ENTRY : Stage.HANDLER);
      if (!test.inFlight) {
        if (!awaitVerdicts(number)) {
          return null;
        }
        end(call, Objects.requireNonNull(call.verdict));
      }
    }
    return awaitVerdicts(test.repeat) ? call : null;
  }

  private boolean awaitVerdicts(long calls) {
    while (decided < calls) {
      if (!clock.step()) {
        return false;
      }
    }
    return true;
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // A task that fails leaves its call with no verdict.
  private void check(TestCall call, long number, Stage stage) {
    Resume resume =
        new Resume(task -> clock.schedule(0, task), later -> decided(call, number, stage, later));
    Decision decision;
    if (call.destination() != null) {
      boolean matched = engine.outbound.match(call, engine.snapshot());
      decision = matched ? engine.outbound.check(call, resume) : Decision.UNMATCHED;
    } else {
      decision = engine.check(call, stage, test.request().method == null ? null : onMethod, resume);
    }
    if (decision != null) {
      decided(call, number, stage, decision);
    }
  }

  private void decided(TestCall call, long number, Stage stage, Decision decision) {
    call.rejections.addAll(announced);
    announced.clear();
    if (!decision.rejected() && stage == Stage.ENTRY && call.destination() == null) {
      check(call, number, Stage.HANDLER);
      return;
    }
    call.verdict = decision;
    decided++;
    if (decision.rejected() && (firstRejected == 0 || number < firstRejected)) {
      firstRejected = number;
    }
  }

  private void end(TestCall call, Decision verdict) {
    if (verdict.rejected()) {
      verdict.complete(Outcome.REJECTED);
    } else {
      clock.pass(call.millis());
      if (call.destination() != null && RetryAfter.comesWith(call.status())) {
        engine.outbound.hold(call, RetryAfter.millis(call, clock.millis()));
      }
      verdict.complete(call.outcome());
    }
    call.ended = true;
  }
}
