package dev.weir.blocked;

import dev.weir.base.Durations;
import dev.weir.engine.Blocked;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The keys that this JVM has refused, each until its wait is over. Others cannot crowd out bans.
 */
final class Notes {
  /** Of bans, and again of other refusals. */
  static final int MOST = 500;

  /** A note outlasts its wait by this, which saves a new one for each call of a flood. */
  static final long MARGIN_MILLIS = Durations.SECOND;

  /** Concurrency gives no wait, so its note is kept this long after a refusal. */
  private static final long CONCURRENCY_MILLIS = Durations.MINUTE;

  private final Map<String, Hold> bans = new ConcurrentHashMap<>();
  private final Map<String, Hold> others = new ConcurrentHashMap<>();

  /** By rule: until when someone may be blocked for whom there was no room. */
  private final Map<String, Long> cuts = new ConcurrentHashMap<>();

  /** For the request thread. */
  void add(Blocked blocked) {
    if (blocked.shadow()) {
      return;
    }
    boolean banned = blocked.reason() == Blocked.Reason.BAN;
    long until =
        blocked.time() + (blocked.waitMillis() > 0 ? blocked.waitMillis() : CONCURRENCY_MILLIS);
    // The Java API's quotas belong to no rule and cannot be read, so one note stands for them all.
    String key = blocked.countedBy().equals(Checker.JAVA_API) ? "" : blocked.key();
    String id = Hold.id(blocked.rule(), blocked.route(), blocked.countedBy(), key);
    Map<String, Hold> kind = banned ? bans : others;
    Hold known = kind.get(id);
    if (known == null && kind.size() >= MOST) {
      if (until > cuts.getOrDefault(blocked.rule(), 0L)) {
        cuts.put(blocked.rule(), until + MARGIN_MILLIS);
      }
    } else if (known == null || until > known.until) {
      Hold hold = Hold.of(blocked.rule(), blocked.route(), blocked.countedBy(), key);
      hold.user = blocked.user();
      hold.address = blocked.address();
      hold.banned = banned;
      hold.until = until + MARGIN_MILLIS;
      kind.put(id, hold);
    }
  }

  /** Drops the notes whose wait is over, and gives the rest, bans first. */
  Collection<Hold> live(long now) {
    removeIf(hold -> hold.until <= now);
    cuts.values().removeIf(until -> until <= now);
    Map<String, Hold> live = new LinkedHashMap<>(bans);
    others.forEach(live::putIfAbsent);
    return live.values();
  }

  void removeIf(Predicate<Hold> over) {
    for (Map<String, Hold> kind : Arrays.asList(bans, others)) {
      kind.forEach(
          (id, hold) -> {
            if (over.test(hold)) {
              kind.remove(id, hold);
            }
          });
    }
  }

  boolean isFull() {
    return bans.size() >= MOST || others.size() >= MOST;
  }

  /** Whether one of these rules may hold someone for whom there was no room. */
  boolean isCut(Set<String> rules) {
    return !Collections.disjoint(rules, cuts.keySet());
  }

  void forgetCut(String rule) {
    cuts.remove(rule);
  }
}
