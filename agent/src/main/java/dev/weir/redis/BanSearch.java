package dev.weir.redis;

import dev.weir.blocked.BlockedKey;
import dev.weir.redis.client.BackgroundCommands;
import dev.weir.redis.client.Redis;
import dev.weir.redis.client.Sharding;
import dev.weir.store.StoreException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scans Redis for bans that no JVM has listed, such as those that 1.0 made. Each call reads a few
 * more pages of keys, and a new round starts when the last one has seen them all.
 */
final class BanSearch {
  private static final int PAGES_PER_LOOK = 5;
  private static final int MOST = 500;

  private final Redis redis;
  private final CounterKeys names;
  private BackgroundCommands.@Nullable Scan scan;
  private Set<String> lastRound = new LinkedHashSet<>();
  private Set<String> thisRound = new LinkedHashSet<>();

  BanSearch(Redis redis, CounterKeys names) {
    this.redis = redis;
    this.names = names;
  }

  /** Reads on, and returns the bans found in this round and the one before. */
  synchronized List<BlockedKey> more() {
    try {
      if (redis.sharding() != Sharding.BY_KEY) {
        readOn();
      }
    } catch (StoreException e) {
      // The outage is reported elsewhere. The next call starts the scan again.
      scan = null;
    }
    return Stream.concat(thisRound.stream(), lastRound.stream())
        .distinct()
        .map(names::countOf)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private void readOn() {
    BackgroundCommands.Scan current =
        scan != null ? scan : new BackgroundCommands.Scan(names.allBans());
    scan = current;
    for (int page = 0; page < PAGES_PER_LOOK; page++) {
      if (!redis.scanPage(current, this::found)) {
        lastRound = thisRound;
        thisRound = new LinkedHashSet<>();
        scan = null;
        return;
      }
    }
  }

  private void found(String name) {
    if (thisRound.size() < MOST) {
      thisRound.add(name);
    }
  }
}
