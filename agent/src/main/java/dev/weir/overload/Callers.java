package dev.weir.overload;

import dev.weir.overload.OverloadStatus.Heavy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * How much of the watched endpoints' time each caller has lately used. Only the controller's thread
 * changes it. When it is full the lightest are forgotten, who are as good as new callers anyway.
 */
final class Callers {
  private static final int MAX = 8_192;
  private static final int SHOWN = 10;

  private final Map<String, Caller> byId = new ConcurrentHashMap<>();
  private double total;

  /** One text for a caller, in which a key cannot pass for an address. */
  static String id(String key, boolean byAddress) {
    return (byAddress ? 'a' : 'k') + key;
  }

  /** In milliseconds. Any thread may ask. */
  double use(String id) {
    Caller caller = byId.get(id);
    return caller == null ? 0 : caller.lately;
  }

  /** Any thread may tell. */
  void turnedAway(String id) {
    Caller caller = byId.get(id);
    if (caller != null) {
      caller.turnedAway.incrementAndGet();
    }
  }

  void charge(String id, double millis) {
    if (byId.size() >= MAX && !byId.containsKey(id)) {
      double[] uses = byId.values().stream().mapToDouble(each -> each.lately).sorted().toArray();
      double median = uses[uses.length / 2];
      byId.values().removeIf(each -> each.lately <= median);
    }
    byId.computeIfAbsent(id, Caller::new).add(millis);
    total += millis;
  }

  /** Lets use fade, so that it is down to about a third after {@code memory} milliseconds. */
  void fade(double passed, double memory) {
    double kept = Math.exp(-passed / memory);
    byId.values().forEach(caller -> caller.fade(kept));
  }

  /** Those who have lately used most. */
  List<Heavy> heaviestNow() {
    return heaviest(
        caller -> caller.lately, byId.values().stream().mapToDouble(each -> each.lately).sum());
  }

  /** Those who have used most in the present incident. */
  List<Heavy> heaviestInAll() {
    return heaviest(caller -> caller.inAll, total);
  }

  /** From here on, what came long before counts for nothing. */
  void startIncident() {
    total = 0;
    for (Caller caller : byId.values()) {
      caller.inAll = caller.lately;
      caller.turnedAway.set(0);
      total += caller.inAll;
    }
  }

  void clear() {
    byId.clear();
    total = 0;
  }

  private List<Heavy> heaviest(ToDoubleFunction<Caller> use, double whole) {
    return byId.values().stream()
        .filter(caller -> use.applyAsDouble(caller) > 0)
        .sorted(Comparator.comparingDouble(use).reversed())
        .limit(SHOWN)
        .map(
            caller ->
                new Heavy(
                    caller.id.substring(1),
                    caller.id.charAt(0) == 'a',
                    use.applyAsDouble(caller) / whole,
                    caller.turnedAway.get()))
        .collect(Collectors.toList());
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only one thread writes.
  private static final class Caller {
    final String id;
    final AtomicLong turnedAway = new AtomicLong();
    volatile double lately;
    double inAll;

    Caller(String id) {
      this.id = id;
    }

    void add(double millis) {
      lately += millis;
      inAll += millis;
    }

    void fade(double kept) {
      lately *= kept;
    }
  }
}
