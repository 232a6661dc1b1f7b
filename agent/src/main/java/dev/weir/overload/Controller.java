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

  /** A usual latency that is not this far below a full queue's may have been learnt in a queue. */
  private static final double FAR_SLOWER = 8;

  /** For this long after its first call, it looks for a queue that it has not seen grow. */
  private static final double UNSURE_MILLIS = 60_000;

  /** A burst can put an event loop this much further behind than a pool of threads. */
  private static final double LOOP_LUCK_MILLIS = 150;

  final Watch watch;
  private final Incidents incidents;
  private final Clock clock;
  private final StandingQueue standing;
  private final List<Load> strained = new ArrayList<>();
  private volatile @Nullable Hold hold;

  private double watchedMillis;
  private long now;
  private double passed;
  private boolean warming;

  /** How much longer a backlog is put down to a start or a pause. */
  private double excusedMillis;

  private long troubledAt;

  Controller(Incidents incidents, boolean warm, Clock clock) {
    this.excusedMillis = warm ? FIRST_LOOK_MILLIS : WARM_UP_MILLIS;
    this.incidents = incidents;
    this.clock = clock;
    this.now = clock.nanos();
    this.standing = new StandingQueue(now);

    this.watch = new Watch(clock, now - TimeUnit.MILLISECONDS.toNanos((long) PAUSES_APART_MILLIS));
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
    watch.tick(now, passed, isActive(), hold);
    warming |= watch.busy;
    watchedMillis += warming ? passed : 0;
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
    if (Millis.between(watch.pausedAt, now) >= PAUSES_APART_MILLIS) {
      double catchUp = Math.min(MAX_CATCH_UP_MILLIS, Durations.SECOND + 1.5 * passed);
      excusedMillis = Math.max(excusedMillis, catchUp);
    }
    watch.pausedAt = now;
    troubledAt = now;
    watch.server.restart();
    if (hold != null) {
      hold.paused(now);
    }
  }

  private void lookForTrouble(boolean shadow) {
    if (hold != null && hold.isDraining()) {
      watch.server.restart();
    }
    if (watch.server.isOfEventLoop()) {
      lookAtLoops(shadow);
    }
    lookForOldQueue(shadow);
    boolean outOfThreads =
        !watch.server.isOfEventLoop()
            && watch.server.stands(now, Strain.usualOf(watch.loads.all()));
    List<Load> more =
        outOfThreads ? Strain.ofThreads(watch.loads.all()) : Strain.ofQueue(watch.loads.all());
    if (more.isEmpty() && hold != null && watch.server.isShort(now) && !loopsAreKept()) {
      more = Strain.missedBy(hold, watch.loads.all());
    }
    if (watch.server.isOfEventLoop()) {
      more = new ArrayList<>(more);
      more.removeIf(load -> Strain.waitsForLoops(load, watch.server.peakMillis()));
    }
    strain(more, shadow);
    if (outOfThreads && hold != null) {
      hold.threads.ranOut(watch.onThreads + hold.gate.waiting(), watch.seenCalm, now);
      watch.server.restart();
    }
  }

  private void lookForOldQueue(boolean shadow) {
    boolean unsure = watchedMillis < UNSURE_MILLIS;
    if (unsure && watch.server.isOfEventLoop()) {
      List<Load> left = Strain.ofWalkouts(watch.loads.all());
      left.forEach(Controller::doubtUsual);
      strain(left, shadow);
    }
    if (unsure || standing.hasSuspects()) {
      standing.review(watch.tickets.open(), now);
      List<Load> more = new ArrayList<>(standing.endpoints());
      more.removeAll(strained);
      more.stream().filter(load -> !load.wasLongQuicker()).forEach(Controller::doubtUsual);
      strain(more, shadow);
    }
  }

  private static void doubtUsual(Load load) {
    if (load.present() < FAR_SLOWER * load.pace.usual()) {
      load.pace.forgetUsual();
    }
  }

  private void lookAtLoops(boolean shadow) {
    if (!watch.server.stands(now, LOOP_LUCK_MILLIS)) {
      return;
    }
    List<Load> busiest = Strain.ofLoops(watch.loads.all());
    List<Load> more = new ArrayList<>(busiest);
    more.removeAll(strained);
    strain(more, shadow);
    busiest.forEach(load -> load.keepsLoops = true);
    if (hold != null && loopsAreKept()) {
      List<Load> victims = new ArrayList<>(strained);
      victims.removeIf(
          load -> load.keepsLoops || !Strain.waitsForLoops(load, watch.server.peakMillis()));
      victims.forEach(Load::letGo);
      strained.removeAll(victims);
      hold.gate.loopTime.fellBehind(strained, now);
      watch.server.restart();
    }
  }

  private boolean loopsAreKept() {
    return strained.stream().anyMatch(load -> load.keepsLoops);
  }

  private void strain(List<Load> more, boolean shadow) {
    if (more.isEmpty()) {
      return;
    }
    boolean starts = !isActive();
    more.sort(Comparator.comparingInt((Load load) -> load.inFlight).reversed());
    for (Load load : more) {
      load.strained = true;
      load.watched = true;
    }
    strained.addAll(more);
    troubledAt = now;
    if (starts) {
      hold = shadow ? null : new Hold(strained, watch.tickets, clock, now);

      watch.callers.startIncident();
      incidents.start(strained, watch.callers.heaviestNow(), shadow);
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
      troubled = hold.review(now, watch.otherThreads, watch.server.isShort(now));
      quiet = Math.max(quiet, 2 * hold.meanCost());
    } else {
      troubled = !watch.server.isShort(now) || strained.stream().anyMatch(this::isStillQueueing);
    }
    if (troubled && watch.busy) {
      troubledAt = now;
    } else if (Millis.between(troubledAt, now) > quiet) {
      endIncident("has ended");
    }
  }

  private boolean isStillQueueing(Load load) {
    return load.inFlight > 0
        && (load.queues() || Strain.hasLongQueue(load) || standing.endpoints().contains(load));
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
      incidents.end(how, watch.callers.heaviestInAll(), gate == null ? 0 : gate.refused());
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
        watch.inFlight,
        Incidents.present(strained),
        active ? watch.callers.heaviestNow() : Collections.emptyList(),
        incidents.list(watch.callers.heaviestInAll(), gate == null ? 0 : gate.refused()),
        incidents.count(),
        turnedAway);
  }
}
