package dev.weir.integration.login;

import dev.weir.base.Health;
import dev.weir.rule.Mode;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.snapshot.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Warns while {@code uri} rules cannot reach the container's own login. */
final class UnhookedLogin {
  /** A container that is starting loads its servlets before the class that Weir hooks. */
  static final int SETTLE_REVIEWS = 10;

  private static final String WARNING = "container login";

  private final Set<String> wovenLogins;
  private final Set<String> wovenServlets;
  private final Health health;

  private int reviews;

  UnhookedLogin(Set<String> wovenLogins, Set<String> wovenServlets, Health health) {
    this.wovenLogins = wovenLogins;
    this.wovenServlets = wovenServlets;
    this.health = health;
  }

  /** Call from one thread only, about once a second. */
  void review(Snapshot rules, boolean appHasLogin) {
    boolean unhooked = rules.enabled && wovenLogins.isEmpty() && !wovenServlets.isEmpty();
    if (!unhooked || !wantsLogins(rules, appHasLogin)) {
      reviews = 0;
      health.withdraw(WARNING);
    } else if (reviews < SETTLE_REVIEWS) {
      reviews++;
    } else {
      health.warn(
          WARNING,
          "uri rules do not limit this container's own BASIC or form login (j_security_check),"
              + " which it answers before any filter; Weir can do so on Tomcat, Jetty and Undertow,"
              + " so here put a method rule on the realm's password check");
    }
  }

  private static boolean wantsLogins(Snapshot rules, boolean appHasLogin) {
    List<String> patterns =
        rules.rules().stream()
            .filter(rule -> rule.mode() != Mode.OFF)
            .map(rule -> rule.spec.target)
            .filter(target -> target.kind == Target.Kind.URI)
            .flatMap(target -> target.patterns.stream().map(pattern -> pattern.text))
            .collect(Collectors.toList());
    return patterns.stream().anyMatch(text -> appHasLogin || text.contains("j_security_check"));
  }
}
