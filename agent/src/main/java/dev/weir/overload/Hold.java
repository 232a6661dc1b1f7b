package dev.weir.overload;

import static java.util.Objects.requireNonNull;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import java.util.List;

/** Holds the strained endpoints back during one incident: it sets the gate from the limit. */
final class Hold {
  /** The part of the threads that the strained endpoints keep, once they have taken them all. */
  private static final double KEPT_THREADS = 0.85;

  private static final double REGAIN_MILLIS = 10_000;

  /** With every place stuck, one call is let through this often. */
  private static final double TRIAL_MILLIS = 3_000;

  /** A call that is this many times older than those which have passed it is not in their queue. */
  private static final double PASSED = 10;

  final Gate gate;
  private final Limit limit;
  private final Tickets tickets;
  private int threads = Integer.MAX_VALUE;
  private int mostThreads;
  private int mostInUse;
  private long threadsSetAt;
  private long progressAt;
  private long heldBackBefore;

  Hold(List<Load> strained, Tickets tickets, Clock clock, long now) {
    this.gate = new Gate(tickets, clock);
    this.limit = new Limit(strained, now);
    this.tickets = tickets;
    this.progressAt = now;
  }

  /** The calls that these endpoints have in flight take places too, as they are the queue. */
  void join(List<Load> joined, long now) {
    limit.join(joined, now);
    for (Ticket ticket : tickets.open()) {
      if (requireNonNull(ticket.load).strained && !ticket.hasEnded()) {
        gate.place(ticket);
      }
    }
    setGate();
    joined.forEach(load -> load.held = true);
  }

  /**
   * The server has run out of threads, so the strained endpoints must do with fewer. {@code
   * allSeen} is false if calls from before Weir watched may still keep some.
   */
  void leaveThreads(int running, boolean allSeen, long now) {
    int inUse = running + gate.waiting();
    mostInUse = Math.max(mostInUse, inUse);
    if (inUse < KEPT_THREADS * KEPT_THREADS * mostInUse) {
      // Something unseen is keeping the threads, and no cut would be enough.
      return;
    }
    threads = Math.max(2, (int) (KEPT_THREADS * Math.min(gate.placed() + gate.waiting(), threads)));
    mostThreads = allSeen ? Math.max(mostThreads, threads) : 0;
    threadsSetAt = now;
    setGate();
  }

  /** Whether the calls that were queueing when it began still keep too many threads. */
  boolean isDraining() {
    return gate.placed() > gate.most();
  }

  /** Whether calls still queue inside the app, as they can for a while with none refused. */
  boolean hasQueue() {
    return limit.sawQueue() && 2 * gate.placed() > gate.limit();
  }

  void started(Ticket ticket, long now) {
    if (ticket.placedAt == gate) {
      limit.round().add(ticket);
      progressAt = now;
    }
  }

  void finished(long now) {
    progressAt = now;
  }

  /** The JVM has stood still, so the present round's times mean nothing. */
  void paused(long now) {
    limit.restart(now);
  }

  void review(long now) {
    Round round = limit.round();
    round.noteInFlight(gate.placed());
    if (round.isDone(now)) {
      freePassed(round, now);
      limit.steer(now, gate.heldBack() > heldBackBefore, Gate.mostWithin(threads));
      heldBackBefore = gate.heldBack();
    }
    if (Millis.between(progressAt, now) > TRIAL_MILLIS) {
      progressAt = now;
      gate.admitOne();
    }
    regainThreads(now);
    setGate();
  }

  /**
   * Takes back the places of streams and of calls that hang, which would shut the gate for good.
   */
  private void freePassed(Round round, long now) {
    double slowest = round.calls().stream().mapToDouble(call -> call.millis(now)).max().orElse(0);
    for (Ticket ticket : tickets.open()) {
      if (ticket.placedAt == gate && ticket.millis(now) > PASSED * slowest + Durations.SECOND) {
        gate.leave(ticket);
      }
    }
  }

  /** With no count to trust it grows quickly, until the server runs out of threads again. */
  private void regainThreads(long now) {
    boolean counted = mostThreads > 0;
    if (Millis.between(threadsSetAt, now) > (counted ? REGAIN_MILLIS : Durations.SECOND)
        && threads < (counted ? mostThreads : 2 * gate.limit())) {
      threads += 1 + (counted ? 0 : threads / 4);
      threadsSetAt = now;
    }
  }

  private void setGate() {
    gate.set(limit.value(), !limit.isHalved(), threads);
  }
}
