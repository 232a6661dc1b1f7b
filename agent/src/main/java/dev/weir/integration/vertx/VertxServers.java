package dev.weir.integration.vertx;

import dev.weir.integration.Core;
import dev.weir.weave.Hook;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the requests of this JVM's Vert.x servers share. It is made when Vert.x Web appears. */
final class VertxServers {
  private static final String EARLY_SESSION = "vertx session at entry";

  final Core core;
  final Routers routers = new Routers();
  final ResponseEnds ends = new ResponseEnds();
  final Inflows inflows;

  private final VertxIntegration integration;
  private final Map<Hook, Hook.Callback> callbacks = new HashMap<>();

  VertxServers(Core core, VertxIntegration integration, Inflows inflows) {
    this.core = core;
    this.integration = integration;
    this.inflows = inflows;
  }

  void start() {
    core.requests.tokens.addReader(SignedIn::claimsOf);
    RouterCheckpoints router = new RouterCheckpoints(this);
    handle(VertxIntegration.NEXT, (routing, none) -> router.next(routing));
    handle(VertxIntegration.HANDLE, router::handle);
    handle(VertxIntegration.REROUTE, (routing, verb) -> router.reroute(routing));
    handleWithSecond(VertxIntegration.FAIL, router::fail);
    handle(VertxIntegration.TO_WORKER, (own, routing) -> router.queueForWorker(routing));
    handleWithSecond(VertxIntegration.ON_WORKER, (own, routing) -> router.handleOnWorker(routing));
    for (Hook hook : VertxIntegration.END_HANDLER) {
      handle(hook, ends::settingEndHandler);
    }
    for (Hook hook : VertxIntegration.ENDING) {
      handle(hook, (response, body) -> ends.ending(response));
    }
    for (Hook hook : VertxIntegration.HEAD) {
      handle(hook, (response, length) -> ends.preparingHead(response));
    }
    for (Hook hook : VertxIntegration.CLOSING) {
      handle(hook, (response, none) -> ends.closing(response));
    }
    handle(VertxIntegration.ROUTES_CHANGE, this::routesChange);
    handle(VertxIntegration.REST_RUN, (context, none) -> RestRequest.running(context));
    handle(VertxIntegration.REST_FAILURE, (step, context) -> RestRequest.failing(context));
    for (Hook step : VertxIntegration.REST_STEPS) {
      handle(step, (own, context) -> RestRequest.beforeMethod(context));
    }
  }

  Hook.Callback callbackOf(Hook hook) {
    return Objects.requireNonNull(callbacks.get(hook));
  }

  boolean besideUndertow() {
    return integration.undertowLoaded;
  }

  void warnOfEarlySession() {
    core.health.warn(
        EARLY_SESSION,
        "session is missing at a request's entry, since Vert.x loads a session only later; add at: handler to the rules that read it");
  }

  /** Call after the rules have changed. If a cause remains, the next request warns again. */
  void withdrawWarnings() {
    core.health.withdraw(EARLY_SESSION);
  }

  void sweep() {
    ends.sweep();
    inflows.sweep();
    routers.sweep();
  }

  private @Nullable Object routesChange(Object router, Object route) {
    routers.note(router);
    return null;
  }

  private void handle(Hook hook, Callback callback) {
    register(hook, (target, first, second, last) -> callback.enter(target, first));
  }

  private void handleWithSecond(Hook hook, Callback callback) {
    register(hook, (target, first, second, last) -> callback.enter(target, second));
  }

  private void register(Hook hook, Hook.Callback callback) {
    callbacks.put(hook, callback);
    boolean entry = hook == VertxIntegration.NEXT;
    core.weaver.handle(
        hook, entry ? core.requests.entryHealth : core.requests.handlerHealth, callback);
  }

  private interface Callback {
    @Nullable Object enter(Object target, Object argument);
  }
}
