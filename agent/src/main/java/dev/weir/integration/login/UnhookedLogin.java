package dev.weir.integration.login;

import dev.weir.base.Health;
import dev.weir.rule.Mode;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.pattern.TargetPattern;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.weave.WovenClasses;
import dev.weir.weave.WovenClasses.Kind;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Warns while there are {@code uri} rules, and the container checks passwords out of their reach.
 */
public final class UnhookedLogin {
  /** A container that is starting loads its servlets before the class that Weir hooks. */
  public static final int SETTLE_REVIEWS = 10;

  private static final String WARNING = "container login";

  private final WovenClasses woven;
  private final Health health;
  private volatile boolean authenticatorLoaded;
  private int reviews;

  public UnhookedLogin(WovenClasses woven, Health health) {
    this.woven = woven;
    this.health = health;
  }

  /** Forks of Tomcat, such as Payara, load one of these for an app that has a login. */
  public void see(String internalName) {
    if (internalName.endsWith("catalina/authenticator/BasicAuthenticator")
        || internalName.endsWith("catalina/authenticator/DigestAuthenticator")
        || internalName.endsWith("catalina/authenticator/FormAuthenticator")) {
      authenticatorLoaded = true;
    }
  }

  /** Call from one thread only, about once a second. */
  public void review(Snapshot rules, boolean containerSignsIn) {
    boolean unhooked = rules.enabled() && !woven.hasAny(Kind.LOGINS) && woven.hasAny(Kind.SERVLETS);
    if (!unhooked || !wantsLogins(rules, authenticatorLoaded || containerSignsIn)) {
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
            .map(rule -> rule.spec().target())
            .filter(target -> target.kind() == Target.Kind.URI)
            .flatMap(target -> target.patterns().stream().map(TargetPattern::text))
            .collect(Collectors.toList());
    return patterns.stream().anyMatch(text -> appHasLogin || text.contains("j_security_check"));
  }
}
