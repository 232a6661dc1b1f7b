package dev.weir.integration.servlet;

import dev.weir.base.Layer;
import dev.weir.http.Enforcement;
import dev.weir.http.HttpCall;
import dev.weir.http.HttpCall.State;
import dev.weir.http.Traffic;
import dev.weir.integration.spring.SpringEndpoints;
import dev.weir.integration.spring.SpringHandlers;
import dev.weir.inventory.Latency;
import dev.weir.rule.snapshot.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Names the endpoint that a request has reached, checks the rules that wait for it, and times it.
 */
final class HandlerCheckpoint {
  private final Enforcement enforcement;
  private final Layer health;
  private volatile @Nullable Traffic traffic;

  HandlerCheckpoint(Enforcement enforcement, Layer health) {
    this.enforcement = enforcement;
    this.health = health;
  }

  void timeInto(@Nullable Traffic calls) {
    traffic = calls;
  }

  /** Answers null to call the endpoint, or else the router's stand-in for its result. */
  @Nullable Object enterRouted(HttpCall call, Router router, Object invoker, Object operand) {
    try {
      if (call.state() == State.UNCOUNTED) {
        return null;
      }
      Object request = call.latestRequest();
      Class<?> type = router.endpointClass(invoker, operand);
      String method = router.methodName(invoker, operand);
      if (type == null || method == null || !Dispatch.of(request).canBeRejected()) {
        return null;
      }
      Stage stage = call.reach(call.verbOf(request), invoker, type, method, router.isSpring());
      // The container's own response: a wrapper that buffers would not stay sealed.
      if (call.state() == State.OPEN
          && enforcement.admits(call, call.check(stage), request, call.entryResponse())) {
        time(call, router.kind(), type, method);
        health.recovered();
        return null;
      }
      call.answer().seal(call.entryResponse());
      return router.standIn(operand);
    } catch (Throwable failure) {
      Enforcement.report(health, failure);
      return null;
    }
  }

  boolean admits(HttpCall call, Object request, Object response, Object handler, boolean bySpring) {
    if (call.state() == State.UNCOUNTED || (call.state() == State.OPEN && call.isAt(handler))) {
      return true;
    }
    try {
      Class<?> type = bySpring ? SpringHandlers.endpointClass(handler) : handler.getClass();
      if (type == null) {
        return true;
      }
      String verb = call.verbOf(request);
      String method =
          bySpring
              ? SpringHandlers.methodOrRoute(handler, request)
              : ServletClasses.method(type, verb);
      if (method == null || !Dispatch.of(request).canBeRejected()) {
        return true;
      }
      boolean admitted =
          call.state() == State.OPEN
              && enforcement.admits(
                  call,
                  call.check(call.reach(verb, handler, type, method, bySpring)),
                  request,
                  response);
      if (admitted && traffic != null) {
        time(call, bySpring ? SpringEndpoints.KIND : ServletEndpoints.kindOf(type), type, method);
      }
      health.recovered();
      return admitted;
    } catch (Throwable failure) {
      Enforcement.report(health, failure);
      return true;
    }
  }

  private void time(HttpCall call, String kind, Class<?> type, String method) {
    Traffic timed = traffic;
    Latency latency = timed == null ? null : timed.of(kind, type, method);
    if (latency != null) {
      call.time(latency);
    }
  }
}
