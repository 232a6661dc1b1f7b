package dev.weir.rule.snapshot;

import dev.weir.rule.pattern.TargetPattern;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code *} or {@code **} in the tree of {@link RouteIndex}, with what lets a search stop early.
 *
 * <p>A wildcard has a range: its segment for {@code *}, and the whole text for {@code **}. What
 * follows it runs either to another wildcard of its kind in that range, or to the range's end. The
 * first is best entered at the earliest place that fits, and only once. The second can only fit
 * near the end.
 */
final class Wildcard {
  private static final Wildcard[] NONE = {};

  final GlobNode next;

  /** Whether another of its kind comes before it in its range, and so can reach it many times. */
  final boolean inner;

  /** The wildcards of its kind that come next in its range. */
  final Wildcard[] ahead;

  /** The most chars, or for {@code **} segments, from it to its range's end with none between. */
  final int tail;

  /** The globs agree up to this wildcard, which is at index {@code at}. */
  Wildcard(List<Route> through, int at) {
    String first = through.get(0).pattern.glob;
    char kind = first.charAt(at);
    int before = first.lastIndexOf(kind, at - 1);
    this.inner = before > (kind == '*' ? first.lastIndexOf('/', at) : -1);
    this.next = new GlobNode("", through, at + 1);
    int longest = 0;
    for (Route route : through) {
      longest = Math.max(longest, tail(route.pattern.glob, at));
    }
    this.tail = longest;
    List<Wildcard> found = new ArrayList<>();
    gather(next, kind == '*', found);
    this.ahead = found.toArray(NONE);
  }

  private static int tail(String glob, int wildcard) {
    char kind = glob.charAt(wildcard);
    int length = 0;
    for (int at = wildcard + 1; at < glob.length(); at++) {
      char next = glob.charAt(at);
      if (next == kind) {
        return 0;
      } else if (kind == TargetPattern.SEGMENTS) {
        length += next == '/' ? 1 : 0;
      } else if (next == '/' || next == TargetPattern.SEGMENTS) {
        break;
      } else {
        // A ? takes two chars where they are one character.
        length += next == '?' ? 2 : 1;
      }
    }
    return length;
  }

  private static void gather(@Nullable GlobNode node, boolean stars, List<Wildcard> found) {
    if (node == null || (stars && node.label.indexOf('/') >= 0)) {
      return;
    }
    Wildcard sameKind = stars ? node.star : node.segments;
    if (sameKind != null) {
      found.add(sameKind);
    }
    if (!stars && node.star != null) {
      gather(node.star.next, false, found);
    }
    gather(node.anyCharacter, stars, found);
    if (node.literals != null) {
      for (GlobNode child : node.literals.slots) {
        gather(child, stars, found);
      }
    }
  }
}
