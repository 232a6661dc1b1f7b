package dev.weir.blocked;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who was found to be blocked, and what could not be seen. */
public final class Findings {
  /** The most that are listed. */
  static final int MOST = 200;

  private final Map<String, BlockedKey> holds = new LinkedHashMap<>();
  private final Set<String> unseen = new LinkedHashSet<>();

  void add(@Nullable BlockedKey hold) {
    if (hold != null) {
      // A limit of 0 is the same in every count and every JVM.
      boolean closed = !hold.clearable() && !hold.by.isEmpty();
      holds.putIfAbsent(closed ? hold.rule + '\0' + hold.key : hold.id() + '\0' + hold.node, hold);
    }
  }

  void cannotSee(String sentence) {
    unseen.add(sentence);
  }

  boolean isFull() {
    return holds.size() >= MOST;
  }

  /** Bans first. */
  public List<BlockedKey> holds() {
    List<BlockedKey> sorted = new ArrayList<>(holds.values());
    sorted.sort(
        Comparator.comparing((BlockedKey hold) -> !hold.banned)
            .thenComparing(BlockedKey::id)
            .thenComparing(BlockedKey::node));
    return sorted;
  }

  /** Sentences that say why the list may be incomplete. Empty if it is complete. */
  public List<String> unseen() {
    return new ArrayList<>(unseen);
  }
}
