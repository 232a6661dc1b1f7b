package dev.weir.overload;

import static java.util.Objects.requireNonNull;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import java.util.List;

/** Holds the strained endpoints back during one incident: it sets the gate from the limit. */
final class Hold {
  /** With every place stuck, one call is let through this often. */
  private static final double TRIAL_MILLIS = 3_000;

  /** A call that is this many times older than those which have passed it is not in their queue. */
  private static final double PASSED = 10;

  /** The gate moves with every tick, so a few calls too many are not a queue left over. */
  private static final double DRAINED = 1.25;

  final Gate gate;
  final ServerThreads threads = new ServerThreads();
  private final List<Load> strained;
  private final Bystanders bystanders = new Bystanders();
  private final Costs costs;
  private final Limit limit;
  private final Tickets tickets;
  private long progressAt;

  /** Among the calls that have finished in this tick. Negative if none has. */
  private double slowestFinished = -1;

  private long heldBackBefore;
  private long refusedBefore;

  Hold(List<Load> strained, Tickets tickets, Clock clock, long now) {
    this.gate = new Gate(tickets, clock);
    this.costs = new Costs(strained);
    this.limit = new Limit(costs, now);
    this.strained = strained;
    this.tickets = tickets;
    this.progressAt = now;
  }

  /** The calls that these endpoints have in flight take places too, as they are the queue. */
  void join(List<Load> joined, long now) {
    limit.join(joined, now);
    bystanders.joined(joined);
    for (Ticket ticket : tickets.open()) {
      if (requireNonNull(ticket.load).strained && !ticket.hasEnded()) {
        gate.place(ticket);
      }
    }
    gate.set(limit.value(), true, threads.leftBy(0));
    joined.forEach(load -> load.held = true);
  }

  /** Whether the calls that were queueing when it began are still more than the gate admits. */
  boolean isDraining() {
    return gate.placed() > DRAINED * gate.most() + 1;
  }

  /** What a call takes on average with no queue, in milliseconds. */
  double meanCost() {
    return costs.mean();
  }

  boolean sawQueue() {
    return limit.sawQueue();
  }

  void started(Ticket ticket, long now) {
    // Behind the backlog, a call's time says nothing of the limit.
    if (ticket.placedAt == gate && !ticket.behindBacklog) {
      limit.round().add(ticket);
      progressAt = now;
    }
  }

  void finished(Ticket ticket, long now) {
    progressAt = now;
    if (ticket.isTimed()) {
      slowestFinished = Math.max(slowestFinished, ticket.millis(now));
      if (ticket.round != null) {
        Costs.finished(requireNonNull(ticket.load), ticket.millis(now));
      }
    }
  }

  /** The JVM has stood still, so the present round's times mean nothing. */
  void paused(long now) {
    limit.restart(now);
  }

  /**
   * Steers the gate, and tells whether it is still needed.
   *
   * @param otherThreads how many threads the endpoints that are not held back keep
   */
  boolean review(long now, double otherThreads, boolean threadsFree) {
    int left = threads.leftBy(otherThreads);
    boolean refuses = gate.refused() > refusedBefore;
    refusedBefore = gate.refused();
    if (isDraining()) {
      bystanders.followDrain();
    }
    freePassed(now);
    Round round = limit.round();
    round.noteInFlight(gate.placed());
    if (round.isDone(now)) {

      limit.steer(now, gate.heldBack() > heldBackBefore, Gate.mostWithin(left));
      heldBackBefore = gate.heldBack();
      if (threadsFree) {
        List<Load> cleared = bystanders.clearedBy(round, now);
        // A call that keeps a loop busy takes no longer while others queue behind it.
        cleared.removeIf(load -> load.keepsLoops);
        cleared.forEach(Load::letGo);
        strained.removeAll(cleared);
      }
    }
    if (Millis.between(progressAt, now) > TRIAL_MILLIS) {
      progressAt = now;
      gate.admitOne();
    }
    if (refuses && limit.value() >= Gate.mostWithin(left) && threadsFree) {
      threads.growIfDoubtful(now);
    }
    gate.loopTime.review(now, threadsFree);
    gate.set(limit.value(), !limit.isHalved(), left);
    // Calls can queue inside the app for a while with none refused.
    return refuses || isDraining() || (limit.sawQueue() && 2 * gate.placed() > gate.limit());
  }

  /**
   * Takes back the places of streams and of calls that hang, which would shut the gate for good.
   */
  private void freePassed(long now) {
    if (slowestFinished < 0) {
      return;
    }
    double tooOld = PASSED * Math.max(slowestFinished, costs.longest()) + Durations.SECOND;
    slowestFinished = -1;
    for (Ticket ticket : tickets.open()) {
      if (ticket.placedAt == gate && ticket.millis(now) > tooOld) {
        gate.leave(ticket);
        if (ticket.round == limit.round()) {
          limit.restart(now);
        }
      }
    }
  }
}
