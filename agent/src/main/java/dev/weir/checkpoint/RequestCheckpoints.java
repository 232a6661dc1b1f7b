package dev.weir.checkpoint;

import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.checkpoint.RequestCall.State;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.report.Latency;
import dev.weir.rule.Stage;
import org.jspecify.annotations.Nullable;

/**
 * The entry and handler checkpoints, as woven filters, servlets and Spring's adapters call them.
 *
 * <p>Each {@code enter} answers null to run the method, {@code Boolean.FALSE} to skip it because
 * the rejection is written, or a {@link RequestToken} to run it and then end. None throws.
 *
 * <p>The outermost method of a dispatch gets the token, and the request's state stays on the thread
 * until that method ends. Only a request that has gone async keeps it longer, in an attribute.
 */
public final class RequestCheckpoints {
  private static final String UNCHECKED = "requests pass unchecked";

  private final Engine engine;
  private final RequestCall.Context context;
  private final Layer entryHealth;
  private final Layer handlerHealth;
  private final Layer outcomeHealth;
  private final Endpoints endpoints;
  private final Health health;
  private volatile @Nullable Discovery discovery;

  /** Holds the request in an array of one, which can be emptied without a call that might fail. */
  @SuppressWarnings("ThreadLocalUsage") // A restarted Weir must not see its forerunner's requests.
  private final ThreadLocal<@Nullable Object[]> current =
      ThreadLocal.withInitial(() -> new Object[1]);

  public RequestCheckpoints(Engine engine, Health health) {
    this.engine = engine;
    this.health = health;
    this.endpoints = new Endpoints(health);
    this.context = new RequestCall.Context(engine, new ClientAddresses(health), endpoints);
    this.entryHealth = health.layer("entry checkpoint");
    this.handlerHealth = health.layer("handler checkpoint");
    this.outcomeHealth = health.layer("request outcomes");
  }

  /** Starts an inventory, to which requests show their application and, if timed, their calls. */
  public Discovery discover(boolean timed) {
    Discovery started = new Discovery(engine::snapshot, endpoints, timed, health);
    discovery = started;
    return started;
  }

  public @Nullable Object enterFilter(Object request, Object response) {
    return enter(request, response, null, false);
  }

  public @Nullable Object enterServlet(Object servlet, Object request, Object response) {
    return enter(request, response, servlet, false);
  }

  public @Nullable Object enterSpringHandler(Object request, Object response, Object handler) {
    return enter(request, response, handler, true);
  }

  /** Answers null to call the endpoint, or else the router's stand-in for its result. */
  public @Nullable Object enterRouted(Router router, Object invoker, Object operand) {
    try {
      RequestCall call = currentCall();
      if (call == null || call.state() == State.UNCOUNTED) {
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
      if (call.state() == State.OPEN && admits(call, stage, request, call.entryResponse())) {
        time(call, router.kind(), type, method);
        handlerHealth.recovered();
        return null;
      }
      Rejection.seal(call.entryResponse());
      return router.standIn(operand);
    } catch (Throwable failure) {
      report(handlerHealth, failure);
      return null;
    }
  }

  /** Comes before the application's exception handlers, which never see a method's rejection. */
  public @Nullable Object enterSpringException(Object request, Object response, Throwable thrown) {
    try {
      RequestCall call = currentCall();
      if (call == null) {
        return null;
      }
      // An interceptor may trip over the view that a skipped handler never returned.
      if (call.state() == State.REJECTED
          || (Dispatch.of(request).canBeRejected() && call.answer(thrown, request, response))) {
        return false;
      }
      RequestEnding ending = call.ending();
      if (ending != null) {
        ending.handlerThrew(thrown);
      }
    } catch (Throwable failure) {
      report(handlerHealth, failure);
    }
    return null;
  }

  /** The request that this thread is serving, if any. */
  @Nullable RequestCall currentCall() {
    return (RequestCall) current.get()[0];
  }

  /**
   * Announces the exception that a rejected method is about to throw, on any thread. Unless the
   * application catches it, the client gets the response for {@code decision}, which must not
   * change meanwhile.
   */
  void methodRejected(Decision decision, RuntimeException exception) {
    context.rejections.add(exception, decision);
  }

  /**
   * Ends the dispatch that {@code token} began, whether its method returned or threw. A method's
   * rejection is answered only here, so that the filters on its way can roll their work back.
   *
   * @return whether the client has been answered for {@code thrown}, which must then go no further
   */
  boolean exit(Object token, @Nullable Throwable thrown) {
    RequestToken dispatch = (RequestToken) token;
    RequestCall call = dispatch.call;
    dispatch.serving[0] = null;
    boolean answered = false;
    try {
      answered = thrown != null && call.answer(thrown, call.entryRequest(), call.entryResponse());
      if (ServletApi.ASYNC_STARTED.holds(call.entryRequest())) {
        ParkedRequest.park(call.entryRequest(), call);
      }
      Stopwatch stopwatch = call.stopwatch();
      if (stopwatch != null) {
        stopwatch.dispatchEnded(call.entryRequest());
      }
    } catch (Throwable failure) {
      report(entryHealth, failure);
    }
    try {
      RequestEnding ending = call.ending();
      dispatch.goesOn = ending != null && ending.dispatchEnded(call.entryRequest(), thrown);
    } catch (Throwable failure) {
      report(outcomeHealth, failure);
    }
    return answered;
  }

  private @Nullable Object enter(
      Object request, Object response, @Nullable Object handler, boolean bySpring) {
    RequestToken token = null;
    try {
      @Nullable Object[] serving = current.get();
      RequestCall call = (RequestCall) serving[0];
      if (call == null) {
        String verb = ServletApi.METHOD.text(request);
        if (verb == null) {
          return null;
        }
        Dispatch dispatch = Dispatch.of(request);
        call = begin(request, response, verb, dispatch);
        token = new RequestToken(this, call, serving);
        serving[0] = call;
        call.over = false;
        if (dispatch == Dispatch.REQUEST && !admitsAtEntry(call, request, response)) {
          return skip(token);
        }
      }
      call.see(request);
      if (handler != null && !admitsAtHandler(call, request, response, handler, bySpring)) {
        return skip(token);
      }
    } catch (Throwable failure) {
      // The token must get back to the advice, or nothing would end this dispatch.
      try {
        entryHealth.callFailed(UNCHECKED, failure);
      } catch (Throwable outOfStack) {
        entryHealth.failedUnheard = true;
      }
    }
    return token;
  }

  private static Boolean skip(@Nullable RequestToken begunHere) {
    if (begunHere != null) {
      begunHere.serving[0] = null;
      begunHere.call.over = true;
    }
    return Boolean.FALSE;
  }

  private RequestCall begin(Object request, Object response, String verb, Dispatch dispatch) {
    boolean continues = dispatch == Dispatch.ASYNC || dispatch == Dispatch.FORWARD;
    RequestCall call = continues ? ParkedRequest.resume(request) : null;
    if (call == null) {
      call = new RequestCall(context, request, response, verb);
      Discovery inventory = discovery;
      if (inventory != null) {
        inventory.deployments().serving(request);
      }
      // A container may forward before any filter has run, as it does to a login page.
      boolean first = dispatch == Dispatch.REQUEST || dispatch == Dispatch.FORWARD;
      if (!first || Cors.isPreflight(request, verb)) {
        call.leaveUncounted();
      }
    }
    return call;
  }

  private boolean admitsAtEntry(RequestCall call, Object request, Object response) {
    boolean admitted = call.state() != State.OPEN || admits(call, Stage.ENTRY, request, response);
    entryHealth.recovered();
    return admitted;
  }

  private boolean admitsAtHandler(
      RequestCall call, Object request, Object response, Object handler, boolean bySpring) {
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
          bySpring ? SpringHandlers.methodName(handler) : ServletClasses.method(type, verb);
      if (method == null || !Dispatch.of(request).canBeRejected()) {
        return true;
      }
      boolean admitted =
          call.state() == State.OPEN
              && admits(call, call.reach(verb, handler, type, method, bySpring), request, response);
      if (admitted && discovery != null) {
        time(call, bySpring ? SpringEndpoints.KIND : ServletEndpoints.kindOf(type), type, method);
      }
      handlerHealth.recovered();
      return admitted;
    } catch (Throwable failure) {
      report(handlerHealth, failure);
      return true;
    }
  }

  private void time(RequestCall call, String kind, Class<?> type, String method) {
    Discovery inventory = discovery;
    Traffic traffic = inventory == null ? null : inventory.traffic();
    Latency latency = traffic == null ? null : traffic.of(kind, type, method);
    if (latency != null) {
      call.time(latency);
    }
  }

  private boolean admits(RequestCall call, Stage stage, Object request, Object response) {
    Decision decision = call.check(stage);
    call.follow(decision, outcomeHealth);
    if (decision.rejected()) {
      try {
        Rejection.send(decision, request, response);
      } catch (Throwable failure) {
        // The decision stands, so a later checkpoint would reject the request all over again.
        call.leaveUncounted();
        if (!ServletApi.COMMITTED.holds(response)) {
          throw failure;
        }
        entryHealth.callFailed("a rejection was cut short", failure);
      }
      call.reject();
      return false;
    }
    call.tell(decision, response);
    return true;
  }

  private static void report(Layer layer, Throwable failure) {
    try {
      layer.callFailed(UNCHECKED, failure);
    } catch (Throwable outOfStack) {
      layer.failedUnheard = true;
    }
  }
}
