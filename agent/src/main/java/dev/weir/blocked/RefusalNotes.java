package dev.weir.blocked;

import dev.weir.base.Durations;
import dev.weir.rejections.Blocked;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys that this JVM has refused, each until its wait is over. Bans have room of their own. */
final class RefusalNotes {
  /** The most bans that are kept, and also the most other refusals. */
  static final int MOST = 500;

  /** A note outlasts its wait by this much, so that a flood does not make a note for each call. */
  static final long MARGIN_MILLIS = Durations.SECOND;

  /** Concurrency gives no wait, so its note is kept this long after a refusal. */
  private static final long CONCURRENCY_MILLIS = Durations.MINUTE;

  private final Map<Count, BlockedKey> bans = new ConcurrentHashMap<>();
  private final Map<Count, BlockedKey> others = new ConcurrentHashMap<>();

  /** By rule: until when a key may be blocked that there was no room to note. */
  private final Map<String, Long> unnoted = new ConcurrentHashMap<>();

  /** For the request thread. */
  void add(Blocked blocked) {
    if (blocked.shadow || !blocked.holdsKey()) {
      return;
    }
    boolean banned = blocked.reason == Blocked.Reason.BAN;
    long until = blocked.time + (blocked.waitMillis > 0 ? blocked.waitMillis : CONCURRENCY_MILLIS);
    // The Java API's quotas belong to no rule and cannot be read, so one note stands for them all.
    String key = blocked.countedBy.equals(Checker.JAVA_API) ? "" : blocked.key;
    Count id = new Count(blocked, key);
    Map<Count, BlockedKey> kind = banned ? bans : others;
    BlockedKey known = kind.get(id);
    if (known == null && kind.size() >= MOST) {
      if (until > unnoted.getOrDefault(blocked.rule, 0L)) {
        unnoted.put(blocked.rule, until + MARGIN_MILLIS);
      }
    } else if (known == null || until > known.until || tellsMore(blocked, known)) {
      BlockedKey hold = BlockedKey.of(blocked.rule, blocked.route, blocked.countedBy, key);
      hold.user = blocked.user();
      hold.address = blocked.address();
      hold.otherKeys = new ArrayList<>();
      for (Blocked other : blocked.together()) {
        if (!other.equals(blocked)) {
          hold.otherKeys.add(other.key);
        }
      }
      hold.tierMark = blocked.tierMark();
      hold.cost = blocked.cost;
      hold.fleetPlace = blocked.fleetPlace;
      hold.heldBy = blocked.heldBy;
      hold.banned = banned;
      hold.until = until + MARGIN_MILLIS;
      kind.put(id, hold);
    }
  }

  /** A caller may change plans. And a key that is refused a cheaper call is blocked for more. */
  private static boolean tellsMore(Blocked blocked, BlockedKey known) {
    return blocked.cost < known.cost || !blocked.tierMark().equals(known.tierMark);
  }

  /** Drops the notes whose wait is over, and gives the rest, bans first. */
  Collection<BlockedKey> live(long now) {
    removeIf(hold -> hold.until <= now);
    unnoted.values().removeIf(until -> until <= now);
    Map<Count, BlockedKey> live = new LinkedHashMap<>(bans);
    others.forEach(live::putIfAbsent);
    return live.values();
  }

  void removeIf(Predicate<BlockedKey> over) {
    for (Map<Count, BlockedKey> kind : Arrays.asList(bans, others)) {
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

  /** Which of these rules may be blocking a key that there was no room to note. */
  List<String> unnoted(Set<String> rules) {
    return rules.stream().filter(unnoted::containsKey).collect(Collectors.toList());
  }

  void forgetUnnoted(String rule) {
    unnoted.remove(rule);
  }

  /** Names a key's count. A flood looks one up for each call, and joined texts would be slow. */
  private static final class Count {
    final String rule;
    final String route;
    final String by;
    final String key;

    Count(Blocked blocked, String key) {
      this.rule = blocked.rule;
      this.route = blocked.route;
      this.by = blocked.countedBy;
      this.key = key;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof Count)) {
        return false;
      }
      Count that = (Count) other;
      return key.equals(that.key)
          && rule.equals(that.rule)
          && route.equals(that.route)
          && by.equals(that.by);
    }

    @Override
    public int hashCode() {
      return 31 * rule.hashCode() + key.hashCode();
    }
  }
}
