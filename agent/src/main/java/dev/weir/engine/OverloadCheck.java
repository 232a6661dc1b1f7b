package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.base.EventLoops;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.base.Threads;
import dev.weir.overload.Claim;
import dev.weir.overload.Overload;
import dev.weir.overload.Ticket;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.OverloadRules;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.At;
import dev.weir.waiting.Resumer;
import dev.weir.waiting.Sleeper;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Passes a request that its rules allow through overload protection.
 *
 * <p>The way of a blocking call has no lambda, as one that is first linked on a full stack can fail
 * for good.
 */
final class OverloadCheck {
  private static final String UNPROTECTED = "requests pass without overload protection";

  /** Those who are turned away come back at different times within this many seconds. */
  private static final int LONGEST_RETRY = 3;

  final Overload overload;
  private final Permits permits;
  private final Tally tally;
  private final Verdicts verdicts;
  private final Clock clock;
  private final Layer health;
  private final ExecutorService probeThread = Threads.pool("overload-probe", 1);

  OverloadCheck(Permits permits, Tally tally, Verdicts verdicts, Clock clock, Health health) {
    this.overload = new Overload(clock, health.log);
    this.permits = permits;
    this.tally = tally;
    this.verdicts = verdicts;
    this.clock = clock;
    this.health = health.layer("overload");
  }

  void tick(Mode mode) {
    try {
      overload.tick(mode != Mode.OFF, mode == Mode.SHADOW);
    } catch (Throwable e) {
      health.callFailed(UNPROTECTED + ", which starts afresh", e);
    }
  }

  /** Call it on another thread than {@link #tick}. */
  void review() {
    if (overload.hasStalled()) {
      health.callFailed(UNPROTECTED + ", as its thread has stalled", null);
    }
  }

  /** Lets every call through, and ends the thread. Call it once the ticks have stopped. */
  void stop() {
    overload.stop();
    probeThread.shutdownNow();
    try {
      probeThread.awaitTermination(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Ends the request's time in the filters. What Weir does next is not the app's time. */
  void leaveFilters(Call call) {
    try {
      Ticket ticket = call.ticket;
      if (ticket != null) {
        ticket.end();
      }
    } catch (Throwable e) {
      health.callFailed(UNPROTECTED, e);
    }
  }

  /** For rules whose decision comes later: it passes this check on its way to the caller. */
  Resume before(Resume resume, Call call, Stage stage, Snapshot rules) {
    return Resume.onDemand(
        resume::executor,
        allowed -> {
          if (check(call, stage, rules, resume)) {
            resume.decided.accept(call.decisionSoFar());
          }
        });
  }

  /**
   * Leaves its verdict in the call's decision. False if {@code resume} will be given that later.
   */
  boolean check(Call call, Stage stage, Snapshot rules, @Nullable Resume resume) {
    try {
      boolean atEntry = stage == Stage.ENTRY;
      String name = atEntry ? call.path() : call.endpoint();
      if (name == null || call.decisionSoFar().rejected()) {
        return true;
      }
      long loop =
          resume != null && EventLoops.includeThisThread() ? Thread.currentThread().getId() : 0;
      if (atEntry && overload.wantsWorkers()) {
        Executor workers = resume != null && loop != 0 ? resume.executor() : call.workers();
        overload.workers(
            workers == null ? null : new UnblockingExecutor(workers), loop != 0, call.getClass());
      }
      Ticket ticket = overload.arrive(name, atEntry, call, call.ticket, loop);
      call.ticket = ticket;
      return ticket == null || !ticket.needsCaller() || claim(ticket, call, stage, rules, resume);
    } catch (Throwable e) {
      health.callFailed(UNPROTECTED, e);
      return true;
    }
  }

  private boolean claim(
      Ticket ticket, Call call, Stage stage, Snapshot rules, @Nullable Resume resume) {
    OverloadRules settings = rules.overload;
    At at = stage == Stage.ENTRY ? At.ENTRY : At.HANDLER;
    boolean exempt =
        rules.exemptsPath(call, call.matches) || rules.config.exempt.coversCaller(call, at);
    String own = at == At.ENTRY ? null : Keys.of(call, settings.rule, rules.identity());
    String key = own != null ? own : Keys.fallback(call, rules.identity());
    int priority = exempt ? Overload.EXEMPT : settings.priorityOf(call, stage);
    Claim claim = overload.claim(ticket, key, own == null, priority, settings.maxWaitMillis);
    if (claim == null) {
      return true;
    }
    if (resume == null || claim.isAnswered()) {
      new Sleeper(clock, health).await(claim);
    } else if (!awaitWithoutThread(claim, call, settings.rule, key, resume)) {
      return false;
    }
    conclude(claim, call, settings.rule, key);
    return true;
  }

  private boolean awaitWithoutThread(Claim claim, Call call, Rule rule, String key, Resume resume) {
    Runnable done =
        () -> {
          try {
            conclude(claim, call, rule, key);
          } catch (Throwable e) {
            health.callFailed(UNPROTECTED, e);
          }
          resume.decided.accept(call.decisionSoFar());
        };
    return new Resumer(resume.executor(), clock, health, waiter -> waiter.await(claim), done)
        .drive();
  }

  private void conclude(Claim claim, Call call, Rule rule, String key) {
    if (!claim.isRefused()) {
      return;
    }
    call.ticket = null;
    Decision decision = call.decisionOrNew();
    long retry = Durations.SECOND * (1 + ThreadLocalRandom.current().nextInt(LONGEST_RETRY));
    decision.turnAway(rule, key, claim.limit(), retry);
    permits.settle(decision, null);
    overload.turnedAway(claim);
    tally.of(rule).rejected.increment();
    tally.count(decision, key.isEmpty() ? rule.id() : key);
    verdicts.announceUncounted(call, rule, Blocked.Reason.OVERLOAD, key);
  }

  /** Hands tasks over on another thread, as a server's executor may block or throw when full. */
  private final class UnblockingExecutor implements Executor {
    private final Executor workers;

    UnblockingExecutor(Executor workers) {
      this.workers = workers;
    }

    @Override
    public void execute(Runnable task) {
      probeThread.execute(() -> workers.execute(task));
    }
  }
}
