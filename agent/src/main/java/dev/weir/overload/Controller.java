package dev.weir.overload;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Starts, steers and ends incidents, from what each tick has seen. One thread uses it at a time.
 */
final class Controller {
  /** Nothing is held back this soon after the first call, as an app that starts is slow anyway. */
  private static final double WARM_UP_MILLIS = 4_000;

  /** In an app that has long been running, it takes this long to see what is in flight. */
  private static final double FIRST_LOOK_MILLIS = 2_000;

  /** A tick that comes this late means that the JVM has stood still. */
  private static final double PAUSE_MILLIS = 400;

  private static final double MAX_CATCH_UP_MILLIS = 5_000;

  /** Pauses that come closer than this are a part of the trouble, and excuse nothing. */
  private static final double PAUSES_APART_MILLIS = 15_000;

  private static final double QUIET_MILLIS = 3_000;
  private static final double SHORTEST_MEMORY_MILLIS = 2_000;
  private static final double MEMORY_IN_CALLS = 5;

  final Tickets tickets;
  final Loads loads = new Loads();
  final Callers callers = new Callers();
  final ServerQueue server;
  private final Incidents incidents;
  private final Clock clock;
  private final List<Load> strained = new ArrayList<>();
  private volatile @Nullable Hold hold;

  private long now;
  private double passed;
  private boolean busy;
  private boolean warming;
  private boolean seenCalm;
  private int inFlight;
  private int onThreads;
  private double otherThreads;

  /** How much longer a backlog is put down to a start or a pause. */
  private double excusedMillis;

  private long pausedAt;
  private long troubledAt;

  Controller(Incidents incidents, boolean warm, Clock clock) {
    this.excusedMillis = warm ? FIRST_LOOK_MILLIS : WARM_UP_MILLIS;
    this.incidents = incidents;
    this.clock = clock;
    this.tickets = new Tickets(clock);
    this.server = new ServerQueue(clock);
    this.now = clock.nanos();
    this.pausedAt = now - TimeUnit.MILLISECONDS.toNanos((long) PAUSES_APART_MILLIS);
  }

  /** Null while nothing is held back. Any thread may ask. */
  @Nullable Gate gate() {
    Hold current = hold;
    return current == null ? null : current.gate;
  }

  void tick(boolean shadow) {
    long next = clock.nanos();
    passed = Math.max(1, Millis.between(now, next));
    now = next;
    if (passed > PAUSE_MILLIS) {
      excusePause();
    }
    observe();
    if (isActive() && shadow == (hold != null)) {
      List<Load> still = new ArrayList<>(strained);
      closeIncident("goes on in another mode");
      strain(still, shadow);
    }
    if (warming && excusedMillis > 0) {
      excusedMillis -= Math.min(passed, PAUSE_MILLIS);
    }
    if (excusedMillis <= 0) {
      lookForTrouble(shadow);
    }
    if (isActive()) {
      followIncident();
    }
  }

  private void excusePause() {
    if (Millis.between(pausedAt, now) >= PAUSES_APART_MILLIS) {
      double catchUp = Math.min(MAX_CATCH_UP_MILLIS, Durations.SECOND + 1.5 * passed);
      excusedMillis = Math.max(excusedMillis, catchUp);
    }
    pausedAt = now;
    troubledAt = now;
    server.restart();
    if (hold != null) {
      hold.paused(now);
    }
  }

  private void observe() {
    busy = false;
    inFlight = 0;
    onThreads = 0;
    tickets.collect(this::started);
    tickets.sort(this::running, this::ended);
    warming |= busy;
    server.review(now, busy);
    boolean calm = server.staysShort(now);
    seenCalm |= calm && busy && !isActive();
    boolean watching = false;
    double longest = 0;
    otherThreads = 0;
    for (Load load : loads.all()) {
      // What is first seen during an incident may be anything but usual.
      load.review(now, passed, calm && (!isActive() || load.pace.knowsUsual()));
      otherThreads += load.strained ? 0 : load.onThreads();
      watching |= load.watched;
      longest = Math.max(longest, load.strained && load.inFlight > 0 ? load.cost : 0);
    }
    loads.review(now, calm && !isActive());
    if (watching) {
      callers.fade(passed, Math.max(SHORTEST_MEMORY_MILLIS, MEMORY_IN_CALLS * longest));
    } else {
      callers.clear();
    }
  }

  private void started(Ticket ticket) {
    busy = true;
    loads.of(ticket).started(ticket.calls);
    if (hold != null) {
      hold.started(ticket, now);
    }
  }

  private void running(Ticket ticket) {
    busy = true;
    inFlight += ticket.calls;
    double age = Math.max(0, ticket.millis(now));
    loads.of(ticket).running(ticket.calls, age, !ticket.leftThread);
    onThreads += ticket.leftThread ? 0 : ticket.calls;
    charge(ticket, age);
  }

  private void ended(Ticket ticket) {
    if (hold != null && loads.of(ticket).strained) {
      hold.finished(ticket, now);
    }
    Gate gate = ticket.placedAt;
    if (gate != null) {
      gate.leave(ticket);
    }
    if (ticket.round != null) {
      ticket.round.ended();
    }
    // A call that has lived through a pause says nothing of its endpoint.
    if (ticket.isTimed() && ticket.startedAt - pausedAt >= 0) {
      loads.of(ticket).finished(ticket.calls, ticket.millis(now));
      charge(ticket, ticket.millis(now));
    }
  }

  /** Charges the caller for the time that the call has taken since the last tick. */
  private void charge(Ticket ticket, double millis) {
    Load heldAtEntry = ticket.loadAtEntry;
    boolean counts =
        !isActive() || loads.of(ticket).strained || (heldAtEntry != null && heldAtEntry.strained);
    if (ticket.caller != null && counts) {
      double before = Math.max(0, Millis.between(ticket.startedAt, now) - passed);
      callers.charge(ticket.caller, Math.max(0, millis - before));
    }
  }

  private void lookForTrouble(boolean shadow) {
    if (hold != null && hold.isDraining()) {
      server.restart();
    }
    boolean outOfThreads = server.stands(now, Strain.usualOf(loads.all()));
    List<Load> more = outOfThreads ? Strain.ofThreads(loads.all()) : Strain.ofQueue(loads.all());
    if (more.isEmpty() && hold != null && server.isShort(now)) {
      more = Strain.missedBy(hold, loads.all());
    }
    if (!more.isEmpty()) {
      strain(more, shadow);
    }
    if (outOfThreads && hold != null) {
      hold.threads.ranOut(onThreads + hold.gate.waiting(), seenCalm, now);
      server.restart();
    }
  }

  private void strain(List<Load> more, boolean shadow) {
    boolean starts = !isActive();
    more.sort(Comparator.comparingInt((Load load) -> load.inFlight).reversed());
    for (Load load : more) {
      load.strained = true;
      load.watched = true;
    }
    strained.addAll(more);
    troubledAt = now;
    if (starts) {
      hold = shadow ? null : new Hold(strained, tickets, clock, now);

      callers.startIncident();
      incidents.start(strained, callers.heaviestNow(), shadow);
    }
    if (hold != null) {
      hold.join(more, now);
    }
  }

  private void followIncident() {
    incidents.follow(strained);
    boolean troubled;
    double quiet = QUIET_MILLIS;
    if (hold != null) {
      troubled = hold.review(now, otherThreads, server.isShort(now));
      quiet = Math.max(quiet, 2 * hold.meanCost());
    } else {
      troubled = !server.isShort(now) || strained.stream().anyMatch(Controller::isStillQueueing);
    }
    if (troubled && busy) {
      troubledAt = now;
    } else if (Millis.between(troubledAt, now) > quiet) {
      endIncident("has ended");
    }
  }

  private static boolean isStillQueueing(Load load) {
    return load.inFlight > 0 && (load.queues() || Strain.hasLongQueue(load));
  }

  boolean isActive() {
    return !strained.isEmpty();
  }

  /** Lets every call through. {@code how} words the end of the incident, if there is one. */
  void endIncident(String how) {
    List<Load> were = new ArrayList<>(strained);
    closeIncident(how);
    were.forEach(Load::letGo);
  }

  private void closeIncident(String how) {
    Gate gate = gate();
    hold = null;
    if (isActive()) {
      strained.clear();
      incidents.end(how, callers.heaviestInAll(), gate == null ? 0 : gate.refused());
    }
    if (gate != null) {
      gate.open();
    }
  }

  OverloadStatus status(long turnedAway) {
    Gate gate = gate();
    boolean active = isActive();
    return new OverloadStatus(
        gate == null ? null : gate.limit(),
        inFlight,
        Incidents.present(strained),
        active ? callers.heaviestNow() : Collections.emptyList(),
        incidents.list(callers.heaviestInAll(), gate == null ? 0 : gate.refused()),
        incidents.count(),
        turnedAway);
  }
}
