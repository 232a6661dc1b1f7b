package dev.weir.overload;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.base.Log;
import dev.weir.overload.OverloadStatus.Heavy;
import dev.weir.overload.OverloadStatus.Incident;
import dev.weir.overload.OverloadStatus.Strained;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The record of incidents: the present one, and the last few. It logs each start and end. */
final class Incidents {
  private static final int KEPT = 20;
  private static final int SHOWN = 10;
  private static final int LOGGED = 3;

  /** A log line names callers only if the heaviest has this share. */
  private static final double STANDS_OUT = 0.2;

  private final Log log;
  private final Clock clock;
  private final Deque<Incident> past = new ArrayDeque<>();
  private final Map<Load, Strained> worst = new LinkedHashMap<>();
  private long count;
  private long startedAt;
  private boolean shadow;

  Incidents(Log log, Clock clock) {
    this.log = log;
    this.clock = clock;
  }

  void start(List<Load> strained, List<Heavy> heaviest, boolean inShadow) {
    count++;
    startedAt = clock.millis();
    shadow = inShadow;
    follow(strained);
    String effect =
        shadow
            ? "nothing is held back, as the mode is shadow"
            : "their calls are held back, and the heaviest callers are turned away first";
    log.warn(
        "overload: an incident has started on "
            + describe(present(strained))
            + "; "
            + effect
            + name(heaviest));
  }

  /** Keeps each endpoint's worst latency. */
  void follow(List<Load> strained) {
    for (Load load : strained) {
      worst.merge(load, of(load), (was, now) -> now.presentMillis > was.presentMillis ? now : was);
    }
  }

  void end(String how, List<Heavy> heaviest, long turnedAway) {
    Incident over = soFar(clock.millis(), heaviest, turnedAway);
    past.addFirst(over);
    if (past.size() > KEPT) {
      past.removeLast();
    }
    worst.clear();
    long seconds = Durations.secondsRoundedUp(Math.max(0, clock.millis() - startedAt));
    log.info(
        "overload: the incident "
            + how
            + " after "
            + seconds
            + " s, on "
            + describe(over.endpoints)
            + "; "
            + (shadow ? "in shadow, no" : Long.toString(turnedAway))
            + " calls were turned away"
            + name(heaviest));
  }

  long count() {
    return count;
  }

  /** Newest first. The arguments describe the present incident, if there is one. */
  List<Incident> list(List<Heavy> heaviest, long turnedAway) {
    List<Incident> all = new ArrayList<>(past);
    if (!worst.isEmpty()) {
      all.add(0, soFar(null, heaviest, turnedAway));
    }
    return all.subList(0, Math.min(all.size(), KEPT));
  }

  /** Those with the most calls in flight come first. */
  static List<Strained> present(List<Load> strained) {
    return strained.stream()
        .sorted(Comparator.comparingInt((Load load) -> load.inFlight).reversed())
        .limit(SHOWN)
        .map(Incidents::of)
        .collect(Collectors.toList());
  }

  private Incident soFar(@Nullable Long ended, List<Heavy> heaviest, long turnedAway) {
    List<Strained> endpoints = worst.values().stream().limit(SHOWN).collect(Collectors.toList());
    return new Incident(startedAt, ended, shadow, endpoints, heaviest, turnedAway);
  }

  private static Strained of(Load load) {
    Double usual = load.pace.knowsUsual() ? load.pace.usual() : null;
    return new Strained(load.name, load.atEntry, usual, load.present());
  }

  private static String describe(List<Strained> endpoints) {
    String more = endpoints.size() > LOGGED ? " and others" : "";
    return endpoints.stream()
        .limit(LOGGED)
        .map(
            each ->
                (each.atEntry ? "the filters of " : "")
                    + each.name
                    + " ("
                    + Math.round(each.presentMillis)
                    + " ms, "
                    + (each.usualMillis == null
                        ? "never seen calm"
                        : "usually " + Math.round(each.usualMillis) + " ms")
                    + ")")
        .collect(Collectors.joining(", ", "", more));
  }

  private static String name(List<Heavy> heaviest) {
    return heaviest.isEmpty() || heaviest.get(0).share < STANDS_OUT
        ? ""
        : heaviest.stream()
            .limit(LOGGED)
            .map(each -> each.key + " (" + Math.round(100 * each.share) + "%)")
            .collect(Collectors.joining(", ", "; heaviest callers: ", ""));
  }
}
