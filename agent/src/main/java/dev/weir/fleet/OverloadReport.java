package dev.weir.fleet;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toList;

import dev.weir.overload.OverloadStatus;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.source.ValueSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one JVM says of its overload protection, in bounded size. Its fields are its JSON. */
public final class OverloadReport {
  static final int MOST_LISTED = 10;

  /** A report is sent every few seconds, so incidents before the latest one list fewer. */
  private static final int MOST_LISTED_EARLIER = 5;

  private static final int MOST_INCIDENTS = 20;
  private static final int MOST_CHARACTERS = 300;

  /** The mode in force, and the one that the rules file asks for. */
  public final String mode;

  public final String fileMode;

  /** Null where no dynamic entry sets the mode. */
  public final @Nullable String dynamicMode;

  /** Whether an incident is going on. */
  public final boolean active;

  public final @Nullable Integer limit;
  public final @Nullable Integer inFlight;
  public final List<Strained> strained;
  public final List<Heavy> heaviest;

  /** Newest first. */
  public final List<Incident> incidents = new ArrayList<>();

  /** Since start. */
  public final long turnedAway;

  OverloadReport(OverloadStatus status, Snapshot rules) {
    List<String> by =
        rules.overload.rule.keyParts().stream().map(String::valueOf).collect(toList());
    this.mode = rules.overload.mode.toString();
    this.fileMode = rules.overload.fileMode.toString();
    this.dynamicMode = Objects.toString(rules.overload.dynamicMode, null);
    this.active = status.active;
    this.limit = status.limit;
    // Other JVMs drop a whole report that holds a negative number.
    this.inFlight = status.inFlight == null ? null : Math.max(0, status.inFlight);
    this.strained = slowest(status.strained, MOST_LISTED);
    this.heaviest = heaviest(status.heaviest, by, MOST_LISTED);
    this.turnedAway = status.turnedAway;
    for (OverloadStatus.Incident incident : status.incidents) {
      if (incidents.size() < MOST_INCIDENTS) {
        int most = incidents.isEmpty() ? MOST_LISTED : MOST_LISTED_EARLIER;
        incidents.add(new Incident(incident, by, most));
      }
    }
  }

  @SuppressWarnings("UnusedMethod") // For Gson.
  private OverloadReport() {
    this.mode = "";
    this.fileMode = "";
    this.dynamicMode = null;
    this.active = false;
    this.limit = null;
    this.inFlight = null;
    this.strained = emptyList();
    this.heaviest = emptyList();
    this.turnedAway = 0;
  }

  private static List<Strained> slowest(List<OverloadStatus.Strained> all, int most) {
    return all.stream()
        .map(Strained::new)
        .sorted(comparingDouble(each -> -each.presentMillis))
        .limit(most)
        .collect(toList());
  }

  private static List<Heavy> heaviest(List<OverloadStatus.Heavy> all, List<String> by, int most) {
    List<String> byAddress = singletonList(ValueSource.IP.toString());
    return all.stream()
        .map(
            one ->
                new Heavy(cut(one.key), one.byAddress ? byAddress : by, one.share, one.turnedAway))
        .sorted(comparingDouble(each -> -each.share))
        .limit(most)
        .collect(toList());
  }

  private static String cut(String text) {
    return text.length() <= MOST_CHARACTERS ? text : text.substring(0, MOST_CHARACTERS) + "...";
  }

  /** To three places, which keeps the JSON short. */
  private static double rounded(double value) {
    return Math.max(0, Math.round(value * 1e3)) / 1e3;
  }

  /** As {@link OverloadStatus.Strained}. */
  public static final class Strained {
    public final String name;
    public final boolean atEntry;
    public final @Nullable Double usualMillis;
    public final double presentMillis;

    Strained(OverloadStatus.Strained live) {
      this.name = cut(live.name);
      this.atEntry = live.atEntry;
      this.usualMillis = live.usualMillis == null ? null : rounded(live.usualMillis);
      this.presentMillis = rounded(live.presentMillis);
    }

    @SuppressWarnings("UnusedMethod") // For Gson.
    private Strained() {
      this(new OverloadStatus.Strained("", false, null, 0));
    }
  }

  /** As {@link OverloadStatus.Heavy}. */
  public static final class Heavy {
    public final String key;

    /** The parts of the key, as a rule's {@code by} names them. */
    public final List<String> by;

    public final double share;
    public final long turnedAway;

    Heavy(String key, List<String> by, double share, long turnedAway) {
      this.key = key;
      this.by = by;
      this.share = rounded(share);
      this.turnedAway = turnedAway;
    }

    @SuppressWarnings("UnusedMethod") // For Gson.
    private Heavy() {
      this("", emptyList(), 0, 0);
    }
  }

  /** As {@link OverloadStatus.Incident}. */
  public static final class Incident {
    public final long started;
    public final @Nullable Long ended;
    public final boolean shadow;
    public final List<Strained> endpoints;
    public final List<Heavy> heaviest;
    public final long turnedAway;

    Incident(OverloadStatus.Incident live, List<String> by, int most) {
      this.started = live.started;
      this.ended = live.ended;
      this.shadow = live.shadow;
      this.endpoints = slowest(live.endpoints, most);
      this.heaviest = heaviest(live.heaviest, by, most);
      this.turnedAway = live.turnedAway;
    }

    @SuppressWarnings("UnusedMethod") // For Gson.
    private Incident() {
      this(
          new OverloadStatus.Incident(0, null, false, emptyList(), emptyList(), 0), emptyList(), 0);
    }
  }
}
