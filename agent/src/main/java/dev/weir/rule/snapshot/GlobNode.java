package dev.weir.rule.snapshot;

import dev.weir.rule.pattern.TargetPattern;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of the tree in {@link RouteIndex}: the globs that begin with the same text. */
final class GlobNode {
  /** The literal text that leads here; empty after a wildcard. */
  final String label;

  /** The first of the routes whose globs end here. */
  final @Nullable Route route;

  final @Nullable GlobNode anyCharacter;
  final @Nullable Wildcard star;
  final @Nullable Wildcard segments;
  final @Nullable LiteralEdges literals;

  /** The globs of {@code below} agree before index {@code from}. */
  GlobNode(String label, List<Route> below, int from) {
    Route ended = null;
    List<Route> literal = new ArrayList<>();
    for (Route route : below) {
      String glob = route.pattern.glob;
      if (glob.length() == from) {
        route.sibling = ended;
        ended = route;
      } else if (TargetPattern.isLiteral(glob.charAt(from))) {
        literal.add(route);
      }
    }
    this.label = label;
    this.route = ended;
    List<Route> any = through('?', below, from);
    this.anyCharacter = any.isEmpty() ? null : new GlobNode("", any, from + 1);
    this.star = wildcard('*', below, from);
    this.segments = wildcard(TargetPattern.SEGMENTS, below, from);
    this.literals = literal.isEmpty() ? null : new LiteralEdges(literal, from);
  }

  /** The first place from {@code at} where a glob may go on from here, or else {@code end}. */
  int nextStart(String text, int at, int end) {
    if (anyCharacter != null) {
      return at;
    }
    return literals == null ? end : literals.nextStart(text, at, end);
  }

  private static @Nullable Wildcard wildcard(char kind, List<Route> below, int at) {
    List<Route> through = through(kind, below, at);
    return through.isEmpty() ? null : new Wildcard(through, at);
  }

  private static List<Route> through(char wildcard, List<Route> below, int at) {
    List<Route> through = new ArrayList<>();
    for (Route route : below) {
      String glob = route.pattern.glob;
      if (at < glob.length() && glob.charAt(at) == wildcard) {
        through.add(route);
      }
    }
    return through;
  }
}
