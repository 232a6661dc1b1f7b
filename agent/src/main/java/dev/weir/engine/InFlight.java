package dev.weir.engine;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * The calls in flight in this JVM. A key with none takes no room.
 *
 * <p>An Error can keep a call from giving up its place. So places are listed, not just counted, and
 * one whose call is over is taken back: when another call needs it, or else by {@link #sweep}.
 */
final class InFlight {
  /** How many of the oldest places a call looks at before it is refused. */
  private static final int LOOKED_AT = 64;

  private final ConcurrentMap<String, Holders> keys = new ConcurrentHashMap<>();

  /** Takes all the places or, if an enforced one is refused, none. */
  boolean enter(List<Place> places) {
    boolean admitted = true;
    for (Place place : places) {
      keys.compute(place.identity, (identity, known) -> enter(place, known));
      place.refused = place.among == null;
      admitted &= !place.refused || place.rule.shadow();
    }
    if (!admitted) {
      leave(places);
    }
    return admitted;
  }

  private static @Nullable Holders enter(Place place, @Nullable Holders known) {
    Holders holders = known != null ? known : new Holders();
    int most = place.rule.concurrency();
    if (holders.count >= most) {
      holders.removeEnded(LOOKED_AT);
    }
    if (holders.count < most) {
      holders.add(place);
    }
    return holders.orNull();
  }

  void leave(List<Place> places) {
    for (Place place : places) {
      if (place.among != null) {
        keys.computeIfPresent(place.identity, (identity, holders) -> holders.remove(place));
      }
    }
  }

  /** By rule id and key: how many calls are in flight, on the route that has most. */
  Map<List<String>, Integer> counts() {
    Map<List<String>, Integer> counts = new HashMap<>();
    for (String key : keys.keySet()) {
      keys.computeIfPresent(
          key,
          (identity, holders) -> {
            Place any = holders.newest;
            if (any != null) {
              counts.merge(Arrays.asList(any.rule.id(), any.key), holders.count, Math::max);
            }
            return holders;
          });
    }
    return counts;
  }

  /** Takes back the places of calls that ended without giving them up. */
  void sweep() {
    for (String key : keys.keySet()) {
      keys.computeIfPresent(key, (identity, holders) -> holders.removeEnded(Integer.MAX_VALUE));
    }
  }

  /**
   * One key's places, oldest first. The map's lock guards it. Adding and removing call nothing
   * until they are done, so no Error can leave them half done.
   */
  static final class Holders {
    private @Nullable Place oldest;
    private @Nullable Place newest;
    private int count;

    private void add(Place place) {
      place.among = this;
      place.older = newest;
      place.newer = null;
      if (newest == null) {
        oldest = place;
      } else {
        newest.newer = place;
      }
      newest = place;
      count++;
    }

    private @Nullable Holders remove(Place place) {
      if (place.among == this) {
        if (place.older == null) {
          oldest = place.newer;
        } else {
          place.older.newer = place.newer;
        }
        if (place.newer == null) {
          newest = place.older;
        } else {
          place.newer.older = place.older;
        }
        place.among = null;
        place.older = null;
        place.newer = null;
        count--;
      }
      return orNull();
    }

    private @Nullable Holders removeEnded(int atMost) {
      Place place = oldest;
      for (int seen = 0; place != null && seen < atMost; seen++) {
        Place next = place.newer;
        if (place.call.isOver()) {
          remove(place);
        }
        place = next;
      }
      return orNull();
    }

    private @Nullable Holders orNull() {
      return count == 0 ? null : this;
    }
  }
}
