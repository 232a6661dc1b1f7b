package dev.weir.overload;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What overload protection is doing in this JVM at one moment. Immutable. */
public final class OverloadStatus {
  /** One endpoint that is held back; or a group of paths, where calls are held at entry. */
  public static final class Strained {
    public final String name;
    public final boolean atEntry;

    /** Null if it was never seen calm. */
    public final @Nullable Double usualMillis;

    public final double presentMillis;

    public Strained(
        String name, boolean atEntry, @Nullable Double usualMillis, double presentMillis) {
      this.name = name;
      this.atEntry = atEntry;
      this.usualMillis = usualMillis;
      this.presentMillis = presentMillis;
    }
  }

  /** One caller's use of the strained endpoints. */
  public static final class Heavy {
    /** As a rule would keep it, so a secret is its digest. */
    public final String key;

    /** Whether the key is an address: the call lacked {@code by}, or was held at entry. */
    public final boolean byAddress;

    /** Its part of the time that those endpoints have spent on all callers, from 0 to 1. */
    public final double share;

    public final long turnedAway;

    public Heavy(String key, boolean byAddress, double share, long turnedAway) {
      this.key = key;
      this.byAddress = byAddress;
      this.share = share;
      this.turnedAway = turnedAway;
    }
  }

  /** One overload, from its start to its end. */
  public static final class Incident {
    /** In epoch milliseconds. */
    public final long started;

    /** Null while it lasts. */
    public final @Nullable Long ended;

    /** Whether it was only watched. */
    public final boolean shadow;

    /** Each with the worst latency that it reached. */
    public final List<Strained> endpoints;

    public final List<Heavy> heaviest;
    public final long turnedAway;

    public Incident(
        long started,
        @Nullable Long ended,
        boolean shadow,
        List<Strained> endpoints,
        List<Heavy> heaviest,
        long turnedAway) {
      this.started = started;
      this.ended = ended;
      this.shadow = shadow;
      this.endpoints = endpoints;
      this.heaviest = heaviest;
      this.turnedAway = turnedAway;
    }
  }

  /** Whether an incident is going on. */
  public final boolean active;

  /** The limit on the strained endpoints' calls in flight. Null while none is held. */
  public final @Nullable Integer limit;

  /** The requests in flight on all endpoints. Null while Weir does not watch them. */
  public final @Nullable Integer inFlight;

  /** Ten at most, as are the callers. Both are empty outside an incident. */
  public final List<Strained> strained;

  public final List<Heavy> heaviest;

  /** The last twenty, newest first. */
  public final List<Incident> incidents;

  /** Since start. */
  public final long incidentCount;

  public final long turnedAway;

  public OverloadStatus(
      @Nullable Integer limit,
      @Nullable Integer inFlight,
      List<Strained> strained,
      List<Heavy> heaviest,
      List<Incident> incidents,
      long incidentCount,
      long turnedAway) {
    this.active = !incidents.isEmpty() && incidents.get(0).ended == null;
    this.limit = limit;
    this.inFlight = inFlight;
    this.strained = strained;
    this.heaviest = heaviest;
    this.incidents = incidents;
    this.incidentCount = incidentCount;
    this.turnedAway = turnedAway;
  }
}
