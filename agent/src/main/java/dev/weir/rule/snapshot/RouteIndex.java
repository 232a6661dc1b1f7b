package dev.weir.rule.snapshot;

import dev.weir.rule.pattern.TargetPattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the patterns that match a path or a name, at a cost that does not grow with their number.
 *
 * <p>Patterns share a prefix tree whose extra edges are wildcards. A search follows the text
 * through it and never backtracks, as {@link Wildcard} explains, so its cost is linear in the text.
 */
final class RouteIndex {
  private static final int UNKNOWN = -1;

  private final Map<String, Route> routes = new LinkedHashMap<>();
  private @Nullable GlobNode root;

  /** The route of this pattern, which is added if it is new. */
  Route add(TargetPattern pattern) {
    return routes.computeIfAbsent(pattern.canonical(), key -> new Route(pattern));
  }

  /**
   * Ranks the routes and builds the tree, once all are added. The sort is stable, so the first
   * written wins a tie.
   */
  void seal() {
    List<Route> ranked = new ArrayList<>(routes.values());
    ranked.sort(Comparator.comparing(route -> route.pattern, TargetPattern.SPECIFICITY));
    for (int i = 0; i < ranked.size(); i++) {
      ranked.get(i).rank = i;
    }
    root = ranked.isEmpty() ? null : new GlobNode("", ranked, 0);
  }

  boolean isEmpty() {
    return root == null;
  }

  /** Adds the routes that match to {@code found}. */
  void search(String verb, String text, Matches found) {
    found.forgetWildcards();
    walk(root, verb, text, 0, UNKNOWN, found);
  }

  /** {@code knownEnd} is where the segment ends, unless the walk has passed that. */
  private static void walk(
      @Nullable GlobNode start, String verb, String text, int from, int knownEnd, Matches found) {
    int at = from;
    for (GlobNode node = start; node != null; ) {
      boolean ended = at == text.length();
      if (node.segments != null && (ended || text.charAt(at) == '/')) {
        skipSegments(node.segments, verb, text, at, found);
      }
      if (node.star != null) {
        int end = at <= knownEnd ? knownEnd : segmentEnd(text, at);
        skipCharacters(node.star, verb, text, at, end, found);
      }
      if (ended) {
        collect(node, verb, found);
        return;
      }
      if (node.anyCharacter != null && text.charAt(at) != '/') {
        walk(node.anyCharacter, verb, text, text.offsetByCodePoints(at, 1), knownEnd, found);
      }
      node = node.literals == null ? null : node.literals.at(text, at);
      at += node == null ? 0 : node.label.length();
    }
  }

  private static void skipSegments(
      Wildcard segments, String verb, String text, int from, Matches found) {
    int end = text.length();
    if (segments.inner && !found.entered().add(segments, end)) {
      return;
    }
    int tailStart = end;
    for (int i = 0; i < segments.tail; i++) {
      tailStart = text.lastIndexOf('/', tailStart - 1);
    }
    int entered = 0;
    for (int at = from; at < end; at = segmentEnd(text, at + 1)) {
      entered = enteredAhead(segments, entered, end, found);
      if (entered == segments.ahead.length) {
        at = Math.max(at, tailStart);
      }
      walk(segments.next, verb, text, at, UNKNOWN, found);
    }
    collect(segments.next, verb, found);
  }

  private static void skipCharacters(
      Wildcard star, String verb, String text, int from, int end, Matches found) {
    if (star.inner && !found.entered().add(star, end)) {
      return;
    }
    int entered = 0;
    for (int at = from; at <= end; at++) {
      entered = enteredAhead(star, entered, end, found);
      if (entered == star.ahead.length) {
        at = Math.max(at, end - star.tail);
      }
      at = star.next.nextStart(text, at, end);
      if (at == from || !splitsACharacter(text, at)) {
        walk(star.next, verb, text, at, end, found);
      }
    }
  }

  /** How many of the wildcards ahead, from the first on, are entered. {@code known} already are. */
  private static int enteredAhead(Wildcard wildcard, int known, int end, Matches found) {
    int count = known;
    while (count < wildcard.ahead.length && found.entered().has(wildcard.ahead[count], end)) {
      count++;
    }
    return count;
  }

  private static boolean splitsACharacter(String text, int at) {
    return at < text.length() && Character.isSurrogatePair(text.charAt(at - 1), text.charAt(at));
  }

  private static int segmentEnd(String text, int from) {
    int slash = text.indexOf('/', from);
    return slash < 0 ? text.length() : slash;
  }

  private static void collect(GlobNode node, String verb, Matches found) {
    for (Route route = node.route; route != null; route = route.sibling) {
      if (route.acceptsVerb(verb)) {
        found.addRoute(route);
      }
    }
  }
}
