package dev.weir.overload;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Finds a queue that was there before Weir began to watch. By their times, its calls look like
 * those of an endpoint that is slow by nature. So this looks at what their threads wait for.
 */
final class StandingQueue {
  private static final double APART_MILLIS = 1_000;

  /** With this part of its calls in the queue, each takes over three times its own time. */
  private static final double MOST = 0.7;

  /** Reading a stack can pause the JVM for a moment, so few are read. */
  private static final int STACKS = 8;

  private static final int ENDPOINTS = 4;

  /** A queue that keeps less of its length than this from look to look is draining by itself. */
  private static final double KEPT = 0.97;

  private long lookedAt;

  /** The endpoints that queued at the last look, and the calls that each will have if it stands. */
  private Map<Load, Double> expected = Collections.emptyMap();

  private List<Load> standing = Collections.emptyList();

  StandingQueue(long now) {
    lookedAt = now;
  }

  /**
   * The endpoints whose calls have queued at the last two looks, in a queue that is not draining.
   */
  List<Load> endpoints() {
    return standing;
  }

  boolean hasSuspects() {
    return !expected.isEmpty();
  }

  /** Looks again, if that is due. */
  void review(List<Ticket> open, long now) {
    if (Millis.between(lookedAt, now) >= APART_MILLIS) {
      lookedAt = now;
      List<Load> seen = queueing(open, now);
      List<Load> again = seen.stream().filter(expected::containsKey).collect(Collectors.toList());
      boolean drains = inFlight(again) < again.stream().mapToDouble(this::expectedOf).sum();
      standing = drains ? Collections.emptyList() : again;
      expected.keySet().forEach(load -> load.suspected = false);
      seen.forEach(load -> load.suspected = true);
      expected =
          seen.stream().collect(Collectors.toMap(load -> load, load -> KEPT * expectedOf(load)));
    }
  }

  private double expectedOf(Load load) {
    return expected.getOrDefault(load, (double) load.inFlight);
  }

  private static List<Load> queueing(List<Ticket> open, long now) {
    Map<Load, List<Thread>> waiting = waitingThreads(open, now);
    List<Load> suspects =
        waiting.entrySet().stream()
            .filter(
                each -> each.getValue().size() >= Math.max(STACKS, MOST * each.getKey().inFlight))
            .map(Map.Entry::getKey)
            .sorted(Comparator.comparingInt((Load load) -> load.inFlight).reversed())
            .limit(ENDPOINTS)
            .collect(Collectors.toCollection(ArrayList::new));
    if (areMany(suspects)) {
      suspects.removeIf(load -> inQueue(requireNonNull(waiting.get(load))) < MOST * load.inFlight);
    }
    return areMany(suspects) ? suspects : Collections.emptyList();
  }

  private static boolean areMany(List<Load> loads) {
    return inFlight(loads) >= Strain.LONG_QUEUE;
  }

  private static int inFlight(List<Load> loads) {
    return loads.stream().mapToInt(load -> load.inFlight).sum();
  }

  /** For each endpoint, from its oldest call to its youngest. */
  private static Map<Load, List<Thread>> waitingThreads(List<Ticket> open, long now) {
    Map<Load, List<Thread>> waiting = new LinkedHashMap<>();
    for (Ticket ticket : latestOnEachThread(open)) {
      Load load = requireNonNull(ticket.load);
      boolean keepsThread = ticket.loop == 0 && !ticket.leftThread;
      if (keepsThread && load.staysSlow(now) && Waits.waits(ticket.thread)) {
        waiting.computeIfAbsent(load, unused -> new ArrayList<>()).add(ticket.thread);
      }
    }
    return waiting;
  }

  /** A thread that has taken another call has left the one before, as it does a gRPC stream. */
  private static Collection<Ticket> latestOnEachThread(List<Ticket> open) {
    Map<Thread, Ticket> latest = new LinkedHashMap<>();
    for (Ticket ticket : open) {
      latest.merge(
          ticket.thread, ticket, (one, other) -> other.startedAt - one.startedAt > 0 ? other : one);
    }
    return latest.values();
  }

  /** About how many of them queue, by a sample that is spread evenly over them. */
  private static double inQueue(List<Thread> waiting) {
    List<Thread> sample = new ArrayList<>();
    for (int i = 0; i < STACKS; i++) {
      sample.add(waiting.get((2 * i + 1) * waiting.size() / (2 * STACKS)));
    }
    long queueing = sample.stream().filter(thread -> Waits.queues(thread, sample)).count();
    return (double) waiting.size() * queueing / STACKS;
  }
}
