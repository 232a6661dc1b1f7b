package dev.weir.integration;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.integration.login.UnhookedLogin;
import dev.weir.rule.Mode;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.weave.WovenClasses;
import dev.weir.weave.WovenClasses.Kind;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Warns while there are rules for requests, but no hook in which to check them. */
public final class MissingHooks {
  /** An application may take this long to start its container. */
  private static final long GRACE_MILLIS = 60_000;

  private static final String WARNING = "no request hook";

  private final Set<String> otherServers = new ConcurrentSkipListSet<>();
  private final UnhookedLogin login;
  private final WovenClasses woven;
  private final Health health;
  private final Clock clock;
  private final long startedAt;
  private volatile boolean servletApiLoaded;
  private volatile boolean containerLoaded;
  private volatile boolean requestSeen;

  public MissingHooks(WovenClasses woven, Health health, Clock clock) {
    this.login = new UnhookedLogin(woven, health);
    this.woven = woven;
    this.health = health;
    this.clock = clock;
    this.startedAt = clock.millis();
    // A class first needed inside another class's loading can be circular.
    see("");
    otherServers.add("");
    otherServers.clear();
  }

  /** Notes a class that is loading, or was loaded before Weir started. */
  public void see(String internalName) {
    login.see(internalName);
    UnhookedServer server = UnhookedServer.of(internalName);
    if (server != null) {
      otherServers.add(server.title());
    } else if (internalName.endsWith("servlet/Servlet")) {
      servletApiLoaded = true;
    } else if (isContainer(internalName)) {
      containerLoaded = true;
    }
  }

  /** Notes that a request has reached a filter or servlet. */
  public void requestSeen() {
    if (!requestSeen) {
      requestSeen = true;
    }
  }

  public void review(Snapshot rules, boolean containerSignsIn) {
    login.review(rules, containerSignsIn);

    boolean waiting = otherServers.isEmpty() && clock.millis() - startedAt < GRACE_MILLIS;
    if (hooked() || waiting || !limitsRequests(rules)) {
      health.withdraw(WARNING);
      return;
    }
    String cause =
        otherServers.isEmpty()
            ? "this JVM runs no servlet or filter"
            : "this JVM serves through "
                + String.join(" and ", otherServers)
                + ", which Weir cannot hook, and runs no servlet or filter";
    health.warn(
        WARNING,
        "uri, name and default rules limit nothing, because "
            + cause
            + "; use method rules instead");
  }

  /**
   * Spring Boot loads filters to see whether it can, even where nothing runs them. So beside
   * another server, only a container or a request is proof.
   */
  private boolean hooked() {
    boolean wovenAny = woven.hasAny(Kind.FILTERS) || woven.hasAny(Kind.SERVLETS);
    return requestSeen
        || (wovenAny && (containerLoaded || (servletApiLoaded && otherServers.isEmpty())));
  }

  private static boolean isContainer(String internalName) {
    return internalName.endsWith("catalina/core/StandardContext")
        || internalName.endsWith("servlet/ServletHandler")
        || internalName.endsWith("undertow/servlet/core/DeploymentImpl");
  }

  private static boolean limitsRequests(Snapshot rules) {
    return rules.enabled()
        && rules.rules().stream()
            .anyMatch(
                rule ->
                    rule.mode() != Mode.OFF && rule.spec().target().kind() != Target.Kind.METHOD);
  }
}
