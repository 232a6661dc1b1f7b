package dev.weir.overload;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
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

  private long lookedAt;
  private List<Load> lastSeen = Collections.emptyList();
  private List<Load> standing = Collections.emptyList();

  StandingQueue(long now) {
    lookedAt = now;
  }

  /** The endpoints whose calls have queued at the last two looks. */
  List<Load> endpoints() {
    return standing;
  }

  boolean hasSuspects() {
    return !lastSeen.isEmpty();
  }

  /** Looks again, if that is due. */
  void review(List<Ticket> open, long now) {
    if (Millis.between(lookedAt, now) >= APART_MILLIS) {
      lookedAt = now;
      List<Load> seen = queueing(open);
      standing = seen.stream().filter(lastSeen::contains).collect(Collectors.toList());
      lastSeen.forEach(load -> load.suspected = false);
      seen.forEach(load -> load.suspected = true);
      lastSeen = seen;
    }
  }

  private static List<Load> queueing(List<Ticket> open) {
    Map<Load, List<Thread>> waiting = waitingThreads(open);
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
    return loads.stream().mapToInt(load -> load.inFlight).sum() >= Strain.LONG_QUEUE;
  }

  /** For each endpoint, from its oldest call to its youngest. */
  private static Map<Load, List<Thread>> waitingThreads(List<Ticket> open) {
    Map<Load, List<Thread>> waiting = new LinkedHashMap<>();
    for (Ticket ticket : open) {
      Load load = requireNonNull(ticket.load);
      boolean keepsThread = ticket.loop == 0 && !ticket.leftThread;
      if (keepsThread && load.staysSlow() && Waits.waits(ticket.thread)) {
        waiting.computeIfAbsent(load, unused -> new ArrayList<>()).add(ticket.thread);
      }
    }
    return waiting;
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
