package dev.weir.rule.snapshot;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The wildcards that one search has entered, each with the end of the range it was last in. */
final class EnteredWildcards {
  /** A hash table, at most half full. */
  private @Nullable Wildcard[] wildcards = new Wildcard[8];

  private int[] ends = new int[8];
  private int size;

  boolean has(Wildcard wildcard, int end) {
    int slot = slotOf(wildcard);
    return wildcards[slot] != null && ends[slot] == end;
  }

  /** False if it has been entered in this range before. */
  boolean add(Wildcard wildcard, int end) {
    if (has(wildcard, end)) {
      return false;
    }
    if (2 * size >= wildcards.length) {
      grow();
    }
    int slot = slotOf(wildcard);
    size += wildcards[slot] == null ? 1 : 0;
    wildcards[slot] = wildcard;
    ends[slot] = end;
    return true;
  }

  void clear() {
    Arrays.fill(wildcards, null);
    size = 0;
  }

  private int slotOf(Wildcard wildcard) {
    int slot = wildcard.hashCode() & (wildcards.length - 1);
    while (wildcards[slot] != null && wildcards[slot] != wildcard) {
      slot = (slot + 1) & (wildcards.length - 1);
    }
    return slot;
  }

  private void grow() {
    @Nullable Wildcard[] old = wildcards;
    int[] oldEnds = ends;
    wildcards = new Wildcard[2 * old.length];
    ends = new int[wildcards.length];
    size = 0;
    for (int i = 0; i < old.length; i++) {
      Wildcard wildcard = old[i];
      if (wildcard != null) {
        add(wildcard, oldEnds[i]);
      }
    }
  }
}
