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

  private final Map<String, Hold> holds = new LinkedHashMap<>();
  private final Set<String> unseen = new LinkedHashSet<>();

  void add(@Nullable Hold hold) {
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
  public List<Hold> holds() {
    List<Hold> sorted = new ArrayList<>(holds.values());
    sorted.sort(
        Comparator.comparing((Hold hold) -> !hold.banned)
            .thenComparing(Hold::id)
            .thenComparing(Hold::node));
    return sorted;
  }

  /** Sentences that say why the list may be incomplete. Empty if it is complete. */
  public List<String> unseen() {
    return new ArrayList<>(unseen);
  }
}
