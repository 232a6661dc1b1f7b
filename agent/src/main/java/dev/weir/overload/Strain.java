package dev.weir.overload;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Tells whether the app is overloaded, and which endpoints to hold back. */
final class Strain {
  /** Fewer calls than this can queue by chance in an app that keeps up. */
  static final int LONG_QUEUE = 32;

  /** How much of the unusual work in flight must be held back, when threads have run out. */
  private static final double MOST = 0.7;

  private static final int FEW = 4;

  /** The part of one loop's time that an endpoint can gain by chance. */
  private static final double OF_A_LOOP = 0.1;

  private Strain() {}

  /** The endpoints to hold back because calls queue inside the app. Empty if none do. */
  static List<Load> ofQueue(List<Load> loads) {
    boolean queues = false;
    int inFlight = 0;
    for (Load load : loads) {
      if (!load.strained && load.inFlight > 0) {
        queues |= load.queues();
        inFlight += load.queues() || load.isSlow() ? load.inFlight : 0;
      }
    }
    if (queues && inFlight >= LONG_QUEUE) {
      return slow(loads);
    }
    return hasSlowFlood(loads) ? pilesAndSlow(loads) : Collections.emptyList();
  }

  /**
   * A flood of calls that take seconds lets a long queue in before enough of them have ended to
   * show it. A quicker endpoint that is stuck behind them shows it sooner.
   */
  private static boolean hasSlowFlood(List<Load> loads) {
    return loads.stream().anyMatch(Strain::isPile)
        && loads.stream().anyMatch(load -> !load.strained && load.isStuck());
  }

  private static List<Load> pilesAndSlow(List<Load> loads) {
    return loads.stream()
        .filter(load -> isPile(load) || (!load.strained && load.isSlow()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static boolean isPile(Load load) {
    return !load.strained && load.inFlight >= LONG_QUEUE && load.pilesUp();
  }

  /**
   * The endpoints to hold back because requests wait for a thread. With few threads nothing need be
   * slow, so these are also the ones that have taken the most threads beyond their usual.
   */
  static List<Load> ofThreads(List<Load> loads) {
    List<Load> chosen = slow(loads);
    List<Load> others = new ArrayList<>();
    double taken = 0;
    double all = 0;
    for (Load load : loads) {
      if (load.strained || chosen.contains(load)) {
        taken += Math.max(0, load.extraThreads());
      } else if (load.extraThreads() > 0) {
        others.add(load);
        all += load.extraThreads();
      }
    }
    all += taken;
    others.sort(Comparator.comparingDouble(Load::extraThreads).reversed());
    for (Load load : others) {
      // With no usual latency, a wait as long as the biggest taker's is the sign of the same queue.
      boolean alike = !load.pace.knowsUsual() && 2 * load.present() > others.get(0).present();
      if (all >= 1 && (taken < MOST * all || (alike && chosen.contains(others.get(0))))) {
        chosen.add(load);
        taken += load.extraThreads();
      }
    }
    return chosen;
  }

  /** The endpoints whose calls queue until their clients give up. Empty if none do. */
  static List<Load> ofWalkouts(List<Load> loads) {
    List<Load> left =
        loads.stream()
            .filter(load -> load.inFlight > 0 && load.walkouts.showQueue())
            .collect(Collectors.toCollection(ArrayList::new));
    if (left.stream().mapToInt(load -> load.inFlight).sum() < LONG_QUEUE) {
      return new ArrayList<>();
    }
    // Those with few calls have few walkouts, and may have their first once the incident has begun.
    double age = left.get(0).meanAge();
    return loads.stream()
        .filter(load -> !load.strained)
        .filter(
            load -> left.contains(load) || (load.walkouts.haveBegun() && load.meanAge() > age / 2))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** The endpoints that have taken the most of the event loops' time beyond their usual. */
  static List<Load> ofLoops(List<Load> loads) {
    double most =
        loads.stream()
            .mapToDouble(load -> load.keepsLoops ? load.onThreads() : load.extraThreads())
            .max()
            .orElse(0);
    return loads.stream()
        .filter(load -> load.extraThreads() > Math.max(OF_A_LOOP, (1 - MOST) * most))
        // A call that waits seems to be on its loop until the next one comes.
        .filter(load -> FEW * load.onThreads() > load.inFlight)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /**
   * Whether it is only as slow as its few turns on a loop that is this far behind would make it.
   */
  static boolean waitsForLoops(Load load, double lagMillis) {
    return load.present() < load.pace.usual() + FEW * lagMillis;
  }

  /**
   * During an incident, the endpoints that are not held back but should be: they take much of the
   * server's threads, or are slow with many calls in flight while those that are held still queue.
   */
  static List<Load> missedBy(Hold hold, List<Load> loads) {
    int threads = hold.threads.count();
    double manyThreads = threads == 0 ? Double.MAX_VALUE : Math.max(FEW, (1 - MOST) * threads);
    double manyCalls = hold.sawQueue() ? Math.max(FEW, hold.gate.limit() / 3.0) : Double.MAX_VALUE;
    return loads.stream()
        .filter(load -> !load.strained)
        .filter(
            load ->
                load.extraThreads() > manyThreads
                    || (load.inFlight > manyCalls && load.isFarSlower()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  static boolean hasLongQueue(Load load) {
    return load.inFlight >= LONG_QUEUE && load.isFarSlower();
  }

  /** What the calls that are finishing usually take, in milliseconds. */
  static double usualOf(List<Load> loads) {
    double calls = 0;
    double millis = 0;
    for (Load load : loads) {
      if (!load.atEntry && load.pace.knowsUsual()) {
        calls += load.finishing;
        millis += load.finishing * load.pace.usual();
      }
    }
    return calls == 0 ? 0 : millis / calls;
  }

  private static List<Load> slow(List<Load> loads) {
    return loads.stream()
        .filter(load -> !load.strained && (load.isSlow() || load.queues()))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
