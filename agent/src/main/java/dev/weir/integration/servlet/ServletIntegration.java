package dev.weir.integration.servlet;

import dev.weir.base.Layer;
import dev.weir.integration.Core;
import dev.weir.integration.Integration;
import dev.weir.inventory.LocalInventory;
import dev.weir.weave.Hook;
import dev.weir.weave.Weaver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hooks every filter and servlet, and starts the frameworks that run behind them. */
public final class ServletIntegration implements Integration {
  /** The title of the woven servlets. */
  public static final String SERVLETS = "Servlets";

  private static final String FILTERS = "Filters";

  private static final Hook FILTER =
      Hook.inEvery(
          FILTERS,
          "servlet.Filter",
          "doFilter",
          "(L*servlet/ServletRequest;L*servlet/ServletResponse;L*servlet/FilterChain;)V");
  private static final Hook SERVLET =
      Hook.inEvery(
          SERVLETS,
          "servlet.Servlet",
          "service",
          "(L*servlet/ServletRequest;L*servlet/ServletResponse;)V");

  private static final String TOMCAT = "catalina.core.StandardContext";
  private static final String JETTY = "servlet.ServletHandler";
  private static final String UNDERTOW = "undertow.servlet.core.DeploymentImpl";

  private volatile @Nullable ServletCheckpoints checkpoints;
  private volatile List<Set<String>> woven = Collections.emptyList();
  private volatile boolean apiLoaded;
  private volatile boolean containerLoaded;

  @Override
  public List<Hook> hooks() {
    return Arrays.asList(FILTER, SERVLET);
  }

  @Override
  public void classLoaded(String name) {
    if (name.endsWith("servlet.Servlet")) {
      apiLoaded = true;
    } else if (name.endsWith(TOMCAT) || name.endsWith(JETTY) || name.endsWith(UNDERTOW)) {
      containerLoaded = true;
    }
  }

  @Override
  public void start(Core core) {
    ServletCheckpoints servlets =
        new ServletCheckpoints(core.engine, core.requests, frameworks(core), core.health);
    checkpoints = servlets;
    Weaver weaver = core.weaver;
    woven = Arrays.asList(weaver.woven(FILTERS), weaver.woven(SERVLETS));
    Layer health = core.requests.entryHealth;
    weaver.handle(
        FILTER,
        health,
        (filter, request, response, chain) -> servlets.enterFilter(request, response));
    weaver.handle(
        SERVLET,
        health,
        (servlet, request, response, last) -> servlets.enterServlet(servlet, request, response));
    frameworks(core).forEach(framework -> framework.start(core, servlets));
  }

  @Override
  public void listEndpoints(Core core, LocalInventory inventory) {
    Deployments deployments = Objects.requireNonNull(checkpoints).listInto(inventory);
    // Tomcat's background pass shows a context that started before Weir. Payara has a plain start.
    List<Hook> starts = new ArrayList<>();
    starts.add(Hook.inClass("", TOMCAT, "start|startInternal|backgroundProcess", ""));
    starts.add(Hook.inClass("", JETTY, "initialize", ""));
    frameworks(core).forEach(framework -> starts.addAll(framework.startSignals()));
    List<Hook> all = new ArrayList<>(starts);
    all.add(Hook.inClass("", TOMCAT, "stop|stopInternal", ""));
    all.add(Hook.inClass("", JETTY, "doStop", ""));
    for (Hook hook : all) {
      boolean start = starts.contains(hook);
      core.weaver.handle(
          hook,
          deployments.health,
          (owner, first, second, last) -> announce(deployments, owner, start));
    }
    core.weaver.hookLater(all, "container hooks", "endpoints are listed late");
    deployments.findAmong(core.weaver.loadedClasses());
  }

  /** Spring Boot loads filters to see whether it can, even where nothing runs them. */
  @Override
  public boolean checksRequests(boolean besideUnhookedServer) {
    ServletCheckpoints servlets = checkpoints;
    boolean wovenAny = woven.stream().anyMatch(classes -> !classes.isEmpty());
    return (servlets != null && servlets.hasSeenRequest())
        || (wovenAny && (containerLoaded || (apiLoaded && !besideUnhookedServer)));
  }

  /** A stop is announced before it begins, and a start once it has worked. */
  private static @Nullable BiConsumer<@Nullable Object, @Nullable Throwable> announce(
      Deployments deployments, Object owner, boolean start) {
    if (!start) {
      deployments.stopping(owner);
      return null;
    }
    return (returned, thrown) -> {
      if (thrown == null) {
        deployments.started(owner);
      }
    };
  }

  private static List<ServletFramework> frameworks(Core core) {
    return core.integrations.stream()
        .filter(ServletFramework.class::isInstance)
        .map(ServletFramework.class::cast)
        .collect(Collectors.toList());
  }
}
