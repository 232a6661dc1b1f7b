package dev.weir.integration.vertx;

import dev.weir.integration.Core;
import dev.weir.integration.Integration;
import dev.weir.inventory.LocalInventory;
import dev.weir.reflect.Property;
import dev.weir.weave.Hook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Vert.x Web 4 and 5, and Quarkus. Until their classes appear, it loads nothing more. */
public final class VertxIntegration implements Integration {
  static final String ROUTER = "vertx.ext.web.impl.RouterImpl";
  static final String UNDERTOW = "io.quarkus.undertow.runtime.UndertowDeploymentRecorder";

  private static final String TITLE = "Vert.x classes";
  private static final String REST_TITLE = "Quarkus REST classes";
  private static final String ROUTING = "vertx.ext.web.impl.RoutingContextImpl";
  private static final String BLOCKING = "vertx.ext.web.impl.BlockingHandlerDecorator";
  private static final String SET_HANDLER =
      "(L*vertx/core/Handler;)L*vertx/core/http/HttpServerResponse;";

  static final Hook NEXT = Hook.inClass(TITLE, ROUTING, "next", "()V");
  static final Hook FAIL = Hook.inClass(TITLE, ROUTING, "fail", "(ILjava/lang/Throwable;)V");
  static final Hook REROUTE = Hook.inClass(TITLE, ROUTING, "reroute", "");
  static final Hook HANDLE =
      Hook.inClass(TITLE, "vertx.ext.web.impl.RouteState", "handleContext", "");
  static final Hook ROUTES_CHANGE = Hook.inClass(TITLE, ROUTER, "add|remove|clear", "");

  static final Hook TO_WORKER =
      Hook.inClass(TITLE, BLOCKING, "handle", "(L*vertx/ext/web/RoutingContext;)V");

  /** The task that a blocking handler gives its worker has no method but this lambda's. */
  static final Hook ON_WORKER = Hook.inClass(TITLE, BLOCKING, "lambda$handle$0", "");

  static final List<Hook> END_HANDLER = ofResponses("endHandler", SET_HANDLER);
  static final List<Hook> ENDING = ofResponses("end", "");
  static final List<Hook> HEAD = ofResponses("prepareHeaders", "");
  static final List<Hook> CLOSING = ofResponses("handleClosed|handleClose", "");

  static final Hook REST_RUN =
      Hook.inClass(REST_TITLE, "core.AbstractResteasyReactiveContext", "run", "()V");
  static final Hook REST_FAILURE = restStep("server.handlers.ExceptionHandler");
  static final List<Hook> REST_STEPS =
      Arrays.asList(
          restStep("server.handlers.InputHandler"),
          restStep("server.handlers.RequestDeserializeHandler"),
          // Kotlin's suspending methods have one of their own.
          restStep("InvocationHandler"));

  volatile boolean undertowLoaded;

  private volatile boolean routerLoaded;
  private volatile @Nullable VertxServers servers;
  private volatile @Nullable LocalInventory inventory;
  private @Nullable Inflows inflows;
  private boolean bodyHooksWoven;
  private boolean routersMissed;

  /** In the server's own responses, whose names end in these two ways from Vert.x 4.0 to 5. */
  private static List<Hook> ofResponses(String methods, String descriptor) {
    return Arrays.asList(
        Hook.inClass("", "ServerResponse", methods, descriptor),
        Hook.inClass("", "ServerResponseImpl", methods, descriptor));
  }

  private static Hook restStep(String type) {
    return Hook.inClass(REST_TITLE, type, "handle", "(L*core/ResteasyReactiveRequestContext;)V");
  }

  @Override
  public List<Hook> hooks() {
    List<Hook> hooks = new ArrayList<>(REST_STEPS);
    Collections.addAll(hooks, NEXT, FAIL, REROUTE, HANDLE, ROUTES_CHANGE, TO_WORKER, ON_WORKER);
    Collections.addAll(hooks, REST_RUN, REST_FAILURE);
    hooks.addAll(END_HANDLER);
    hooks.addAll(ENDING);
    hooks.addAll(HEAD);
    hooks.addAll(CLOSING);
    return hooks;
  }

  @Override
  public void classLoaded(String name) {
    if (name.endsWith(ROUTER)) {
      routerLoaded = true;
    } else if (name.equals(UNDERTOW)) {
      undertowLoaded = true;
    }
  }

  @Override
  public boolean isEventLoop(Thread thread) {
    return thread.getClass().getName().endsWith("vertx.core.impl.VertxThread")
        && Boolean.FALSE.equals(Property.read(thread, "worker"));
  }

  @Override
  public void start(Core core) {
    routersMissed = routerLoaded;
    for (Hook hook : hooks()) {
      core.weaver.handle(
          hook,
          core.requests.entryHealth,
          (target, first, second, last) ->
              servers(core).callbackOf(hook).enter(target, first, second, last));
    }
    if (routerLoaded) {
      servers(core);
    }
    rulesChanged(core);
    core.onRulesChange(() -> rulesChanged(core));
    core.everySecond("request review", () -> review(core));
  }

  @Override
  public void listEndpoints(Core core, LocalInventory into) {
    inventory = into;
    review(core);
  }

  @Override
  public boolean checksRequests(boolean besideUnhookedServer) {
    return routerLoaded;
  }

  @Override
  public void stop() {
    VertxServers running = servers;
    if (running != null) {
      running.inflows.stop();
    }
  }

  /** Its start gives every hook its lasting callback. */
  private synchronized VertxServers servers(Core core) {
    VertxServers running = servers;
    if (running == null) {
      running = new VertxServers(core, this, inflows());
      running.start();
      servers = running;
    }
    return running;
  }

  private synchronized Inflows inflows() {
    if (inflows == null) {
      inflows = new Inflows();
    }
    return inflows;
  }

  private void rulesChanged(Core core) {
    if (core.exchanges.readsBodies() && !bodyHooksWoven) {
      bodyHooksWoven = true;
      BodyHooks.weave(core, inflows());
    }
    VertxServers running = servers;
    if (running != null) {
      running.withdrawWarnings();
    }
  }

  private void review(Core core) {
    VertxServers running = servers;
    if (running == null) {
      return;
    }
    running.sweep();
    if (routersMissed) {
      routersMissed = false;
      RouterSearch.run(core.weaver.loadedClasses(), running.routers::note);
    }
    LocalInventory unlisted = inventory;
    if (unlisted != null) {
      inventory = null;
      unlisted.add(new VertxEndpoints(running.routers));
    }
  }
}
