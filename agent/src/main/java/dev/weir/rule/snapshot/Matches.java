package dev.weir.rule.snapshot;

import static java.util.Objects.requireNonNull;

import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.rule.source.At;
import dev.weir.rule.source.Truth;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rules that apply to one call, and the scratch space of the search for them. */
public final class Matches {
  private static final Route[] NO_ROUTES = {};
  private static final Binding[] NO_BINDINGS = {};

  /** Up to this many, a search through the rules is quicker than a set. */
  private static final int FEW = 16;

  // Most calls have one route and one rule. The first of each is a field, which saves two arrays.
  private @Nullable Binding firstBinding;
  private Binding[] laterBindings = NO_BINDINGS;
  private int size;
  private @Nullable Route firstRoute;
  private Route[] laterRoutes = NO_ROUTES;
  private int routeCount;
  private @Nullable EnteredWildcards entered;
  private @Nullable Set<String> manyIds;

  private @Nullable TestedConditions tested;

  /** How many rules have applied so far, over all checkpoints. Each is listed once. */
  public int size() {
    return size;
  }

  public Binding get(int index) {
    return index == 0 ? requireNonNull(firstBinding) : laterBindings[index - 1];
  }

  /** After entry: a rule whose pattern matched, but which is checked only at the handler. */
  public @Nullable Rule awaited() {
    for (int i = 0; i < routeCount; i++) {
      Route route = route(i);
      if (route.awaited != null || route.displaces(At.ENTRY) || hasWonAtEntry(route)) {
        return route.awaited;
      }
    }
    return null;
  }

  /** False for a rule whose condition fails, which is then absent for this call. */
  public boolean mayApply(Rule rule, Routed call) {
    return !rule.isConditional() || applies(rule, call) != Truth.NO;
  }

  Truth applies(Rule rule, Routed call) {
    tested = tested != null ? tested : new TestedConditions();
    return tested.test(rule, call);
  }

  /** The rules whose conditions have failed since this was last asked. */
  public List<Rule> takeUnmet() {
    return tested == null ? Collections.emptyList() : tested.takeUnmet();
  }

  private boolean hasWonAtEntry(Route route) {
    for (int i = 0; tested != null && route.hasConditions && i < route.rules.size(); i++) {
      if (route.rules.get(i).displaces() && tested.isMet(route.rules.get(i))) {
        return true;
      }
    }
    return false;
  }

  public void add(Binding binding) {
    if (size == 0) {
      firstBinding = binding;
      size = 1;
    } else if (isNew(binding.rule.id())) {
      if (size > laterBindings.length) {
        laterBindings = Arrays.copyOf(laterBindings, 2 * size);
      }
      laterBindings[size++ - 1] = binding;
    }
  }

  /** By id, as a reload between two checkpoints replaces the rule objects. */
  private boolean isNew(String id) {
    if (size <= FEW) {
      for (int i = 0; i < size; i++) {
        if (get(i).rule.id().equals(id)) {
          return false;
        }
      }
      return true;
    }
    Set<String> ids = manyIds != null ? manyIds : new HashSet<>();
    manyIds = ids;
    for (int i = ids.size(); i < size; i++) {
      ids.add(get(i).rule.id());
    }
    return !ids.contains(id);
  }

  int routeCount() {
    return routeCount;
  }

  /** Routes are kept in order of precedence. */
  Route route(int index) {
    return index == 0 ? requireNonNull(firstRoute) : laterRoutes[index - 1];
  }

  private void setRoute(int index, Route route) {
    if (index == 0) {
      firstRoute = route;
    } else {
      laterRoutes[index - 1] = route;
    }
  }

  void forgetRoutes() {
    routeCount = 0;
  }

  void keepRoutes(Predicate<Route> wanted) {
    int kept = 0;
    for (int i = 0; i < routeCount; i++) {
      if (wanted.test(route(i))) {
        setRoute(kept++, route(i));
      }
    }
    routeCount = kept;
  }

  @SuppressWarnings("ReferenceEquality")
  void addRoute(Route route) {
    int at = 0;
    while (at < routeCount && route(at).rank < route.rank) {
      at++;
    }
    if (at < routeCount && route(at) == route) {
      return;
    }
    if (routeCount > laterRoutes.length) {
      laterRoutes = Arrays.copyOf(laterRoutes, 2 * routeCount);
    }
    for (int i = routeCount++; i > at; i--) {
      setRoute(i, route(i - 1));
    }
    setRoute(at, route);
  }

  void forgetWildcards() {
    if (entered != null) {
      entered.clear();
    }
  }

  EnteredWildcards entered() {
    if (entered == null) {
      entered = new EnteredWildcards();
    }
    return entered;
  }
}
