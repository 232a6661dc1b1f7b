package dev.weir.overload;

import dev.weir.base.Durations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** Each endpoint's load, and that of the filters for each group of paths. Both are bounded. */
final class Loads {
  private static final int MAX_ENDPOINTS = 10_000;
  private static final int MAX_PATHS = 500;
  private static final int THINNEST = 16;
  private static final int SEGMENTS = 3;
  private static final int LONGEST_WORD = 32;
  private static final double IDLE_PATH_MILLIS = 10 * Durations.MINUTE;

  private final ConcurrentMap<String, Load> endpoints = new ConcurrentHashMap<>();
  private final ConcurrentMap<String, Load> paths = new ConcurrentHashMap<>();
  private final Load otherEndpoints = new Load("*", false);
  private final Load otherPaths = new Load("/**", true);
  private final List<Load> all = new ArrayList<>(Arrays.asList(otherEndpoints, otherPaths));

  /** Whether any path is watched. Until one is, a call need not group its own path. */
  private volatile boolean pathsWatched;

  private volatile int pathsOneIn = 1;

  /** For a call, on any thread. Null if the load is not known, or is of no matter to the call. */
  @Nullable Load find(String name, boolean atEntry) {
    if (!atEntry) {
      return endpoints.getOrDefault(name, endpoints.size() < MAX_ENDPOINTS ? null : otherEndpoints);
    }
    return pathsWatched
        ? paths.getOrDefault(group(name), paths.size() < MAX_PATHS ? null : otherPaths)
        : null;
  }

  /**
   * One in this many calls gets a ticket. Where thousands come each second and take no time, a
   * sample says as much, and tickets for all would cost the app a few percent.
   */
  int oneIn(@Nullable Load load, boolean atEntry) {
    return atEntry ? pathsOneIn : load == null ? 1 : load.oneIn;
  }

  /** For the controller's thread. */
  Load of(Ticket ticket) {
    if (ticket.load == null) {
      ticket.load =
          ticket.atEntry
              ? get(paths, group(ticket.name), MAX_PATHS, otherPaths)
              : get(endpoints, ticket.name, MAX_ENDPOINTS, otherEndpoints);
    }
    return ticket.load;
  }

  List<Load> all() {
    return all;
  }

  /** Follows which paths are watched, and makes room by forgetting those that nobody asks for. */
  void review(long now, boolean calm) {
    boolean watched = false;
    double quickAtEntry = 0;
    for (Iterator<Load> loads = all.iterator(); loads.hasNext(); ) {
      Load load = loads.next();
      watched |= load.atEntry && load.watched;
      quickAtEntry += load.atEntry ? load.quickCalls() : 0;
      load.oneIn = calm ? thinning(load.quickCalls()) : 1;
      if (load.atEntry
          && !load.watched
          && load.idleMillis(now) > IDLE_PATH_MILLIS
          && paths.remove(load.name, load)) {
        loads.remove();
      }
    }
    pathsWatched = watched;
    pathsOneIn = calm && !watched ? thinning(quickAtEntry) : 1;
  }

  /** Leaves at least one call in each millisecond. */
  private static int thinning(double callsInAMillisecond) {
    return (int) Math.max(1, Math.min(THINNEST, callsInAMillisecond));
  }

  private Load get(Map<String, Load> known, String name, int most, Load others) {
    Load load = known.get(name);
    if (load != null || known.size() >= most) {
      return load != null ? load : others;
    }
    load = new Load(name, others.atEntry);
    known.put(name, load);
    all.add(load);
    return load;
  }

  /** A {@code uri} pattern for the path: its first segments, with a star for each that is an id. */
  static String group(String path) {
    StringBuilder group = new StringBuilder();
    int from = 1;
    for (int count = 0; from < path.length(); count++) {
      if (count == SEGMENTS) {
        return group.append("/**").toString();
      }
      int slash = path.indexOf('/', from);
      int to = slash < 0 ? path.length() : slash;
      if (isWord(path, from, to)) {
        group.append('/').append(path, from, to);
      } else {
        group.append("/*");
      }
      from = to + 1;
    }
    return group.length() == 0 ? "/" : group.toString();
  }

  /** Letters with one digit at most, as in {@code v1}. */
  private static boolean isWord(String path, int from, int to) {
    int digits = 0;
    for (int i = from; i < to; i++) {
      char c = path.charAt(i);
      if (Character.isDigit(c)) {
        digits++;
      } else if (!Character.isLetter(c) && c != '-' && c != '_' && c != '.') {
        return false;
      }
    }
    return digits <= 1 && digits < to - from && to - from <= LONGEST_WORD;
  }
}
