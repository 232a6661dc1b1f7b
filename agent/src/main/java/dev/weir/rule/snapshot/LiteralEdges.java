package dev.weir.rule.snapshot;

import dev.weir.rule.pattern.TargetPattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The children of a {@link GlobNode} that literal text leads to.
 *
 * <p>A tree that branches on one character grows deeper with its patterns, and each level is a
 * cache miss. This branches on as many characters as the shortest child has, through a hash table,
 * so that ten thousand names of one length are a single level.
 */
final class LiteralEdges {
  /** All labels agree before this index, so the hash leaves that part out. */
  private final int hashFrom;

  /** No label is shorter, and no two agree this far. */
  private final int stride;

  /** A bit for each label's first character, by the lowest six bits of that. */
  private final long initials;

  final @Nullable GlobNode[] slots;

  /** Each glob has a literal character at index {@code from}, and they agree before it. */
  LiteralEdges(List<Route> routes, int from) {
    int shortest = Integer.MAX_VALUE;
    long bits = 0;
    for (Route route : routes) {
      shortest = literalsAt(route.pattern.glob, from, shortest);
      bits |= 1L << route.pattern.glob.charAt(from);
    }
    initials = bits;
    stride = shortest;
    hashFrom = commonLiterals(routes, from);
    Map<String, List<Route>> groups = new HashMap<>();
    for (Route route : routes) {
      String start = route.pattern.glob.substring(from, from + stride);
      groups.computeIfAbsent(start, key -> new ArrayList<>()).add(route);
    }
    slots = new GlobNode[4 * Integer.highestOneBit(groups.size())];
    for (List<Route> group : groups.values()) {
      int end = from + commonLiterals(group, from);
      String label = group.get(0).pattern.glob.substring(from, end);
      int slot = slotOf(label, 0);
      while (slots[slot] != null) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = new GlobNode(label, group, end);
    }
  }

  /** The child whose label comes next in the text. */
  @Nullable GlobNode at(String text, int from) {
    if (text.length() - from < stride) {
      return null;
    }
    for (int slot = slotOf(text, from); ; slot = (slot + 1) & (slots.length - 1)) {
      GlobNode child = slots[slot];
      if (child == null || comesNext(child.label, text, from)) {
        return child;
      }
    }
  }

  /** The first place from {@code from} where a label may begin, or else {@code end}. */
  int nextStart(String text, int from, int end) {
    int at = from;
    while (at < end && (initials >>> text.charAt(at) & 1) == 0) {
      at++;
    }
    return at;
  }

  /** {@code equals} compares many characters at a time, and {@code startsWith} only one. */
  private static boolean comesNext(String label, String text, int from) {
    return (from == 0 && label.length() == text.length())
        ? label.equals(text)
        : text.startsWith(label, from);
  }

  private int slotOf(String text, int from) {
    int hash = 0;
    for (int i = from + hashFrom; i < from + stride; i++) {
      hash = 31 * hash + text.charAt(i);
    }
    return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
  }

  /** How many literal characters come next, up to {@code most}. */
  private static int literalsAt(String glob, int from, int most) {
    int count = 0;
    while (count < most
        && from + count < glob.length()
        && TargetPattern.isLiteral(glob.charAt(from + count))) {
      count++;
    }
    return count;
  }

  /** How many literal characters come next in all of the globs alike. */
  private static int commonLiterals(List<Route> routes, int from) {
    String first = routes.get(0).pattern.glob;
    int common = literalsAt(first, from, Integer.MAX_VALUE);
    for (Route route : routes) {
      while (!route.pattern.glob.regionMatches(from, first, from, common)) {
        common--;
      }
    }
    return common;
  }
}
