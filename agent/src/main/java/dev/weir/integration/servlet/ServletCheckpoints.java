package dev.weir.integration.servlet;

import static dev.weir.http.Enforcement.report;

import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.http.ClientAddresses;
import dev.weir.http.Cors;
import dev.weir.http.EndpointNamer;
import dev.weir.http.Enforcement;
import dev.weir.http.HttpCall;
import dev.weir.http.HttpCall.State;
import dev.weir.http.LocalInventory;
import dev.weir.http.RequestEnding;
import dev.weir.http.Stopwatch;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import org.jspecify.annotations.Nullable;

/**
 * The entry and handler checkpoints, as woven filters, servlets and Spring's adapters call them.
 *
 * <p>Each {@code enter} answers null to run the method, {@code Boolean.FALSE} to skip it because
 * the rejection is written, or a {@link DispatchToken} to run it and then end. None throws.
 *
 * <p>The outermost method of a dispatch gets the token, and the request's state stays on the thread
 * until that method ends. Only a request that has gone async keeps it longer, in an attribute.
 */
public final class ServletCheckpoints {

  private final Engine engine;
  private final HttpCall.Context context;
  private final Layer entryHealth;
  private final Layer handlerHealth;
  private final Layer outcomeHealth;
  private final EndpointNamer endpoints;
  private final Enforcement enforcement;
  private final HandlerCheckpoint handlers;
  private final LoginCheckpoint logins;
  private final Health health;
  private volatile @Nullable LocalInventory discovery;

  /** Holds the request in an array of one, which can be emptied without a call that might fail. */
  @SuppressWarnings("ThreadLocalUsage") // A restarted Weir must not see its forerunner's requests.
  private final ThreadLocal<@Nullable Object[]> current =
      ThreadLocal.withInitial(() -> new Object[1]);

  public ServletCheckpoints(Engine engine, Health health) {
    this.engine = engine;
    this.health = health;
    this.endpoints = new EndpointNamer(health);
    this.context = new HttpCall.Context(engine, new ClientAddresses(health), endpoints);
    this.entryHealth = health.layer("entry checkpoint");
    this.handlerHealth = health.layer("handler checkpoint");
    this.outcomeHealth = health.layer("request outcomes");
    this.enforcement = new Enforcement(entryHealth, outcomeHealth);
    this.handlers = new HandlerCheckpoint(enforcement, handlerHealth);
    this.logins = new LoginCheckpoint(engine, this, enforcement, health);
  }

  public LoginCheckpoint logins() {
    return logins;
  }

  /**
   * Ends the alarms that the rules in force no longer give cause for. Call from one thread only.
   */
  public void review() {
    Snapshot rules = engine.snapshot();
    context.review(rules);
    if (rules.rules().stream().noneMatch(Rule::needsOutcome)) {
      outcomeHealth.recovered();
    }
  }

  /** Starts an inventory, to which requests show their application and, if timed, their calls. */
  public LocalInventory discover(boolean timed) {
    LocalInventory started = new LocalInventory(engine::snapshot, endpoints, timed, health);
    discovery = started;
    handlers.timeInto(started.traffic());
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
      HttpCall call = currentCall();
      return call == null ? null : handlers.enterRouted(call, router, invoker, operand);
    } catch (Throwable failure) {
      report(handlerHealth, failure);
      return null;
    }
  }

  /** Keeps a method's rejection from a JSP's error page, unless it is too late to answer it. */
  public @Nullable Object enterErrorPage(Throwable thrown) {
    try {
      HttpCall call = currentCall();
      if (call != null
          && context.rejections.behind(thrown) != null
          && (call.answer().sealed() || !ServletApi.COMMITTED.holds(call.entryResponse()))) {
        return false;
      }
    } catch (Throwable failure) {
      report(handlerHealth, failure);
    }
    return null;
  }

  /** Comes before the application's exception handlers, which never see a method's rejection. */
  public @Nullable Object enterSpringException(Object request, Object response, Throwable thrown) {
    try {
      HttpCall call = currentCall();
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
  public @Nullable HttpCall currentCall() {
    return (HttpCall) current.get()[0];
  }

  /**
   * Announces the exception that a rejected method is about to throw, on any thread. Unless the
   * application catches it, the client gets the response for {@code decision}, which must not
   * change meanwhile.
   */
  public void methodRejected(Decision decision, RuntimeException exception) {
    context.rejections.add(exception, decision);
  }

  /**
   * Ends the dispatch that {@code token} began, whether its method returned or threw. A method's
   * rejection is answered only here, so that the filters on its way can roll their work back.
   *
   * @return whether the client has been answered for {@code thrown}, which must then go no further
   */
  public boolean exit(Object token, @Nullable Throwable thrown) {
    DispatchToken dispatch = (DispatchToken) token;
    HttpCall call = dispatch.call;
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
    DispatchToken token = null;
    try {
      @Nullable Object[] serving = current.get();
      HttpCall call = (HttpCall) serving[0];
      if (call == null) {
        String verb = ServletApi.METHOD.text(request);
        if (verb == null) {
          return null;
        }
        Dispatch dispatch = Dispatch.of(request);
        call = begin(request, response, verb, dispatch);
        token = new DispatchToken(this, call, serving);
        serving[0] = call;
        call.over = false;
        call.dispatched = true;
        if (dispatch == Dispatch.REQUEST && !admitsAtEntry(call, request, response)) {
          return skip(token);
        }
      }
      call.see(request);
      if (handler != null && !handlers.admits(call, request, response, handler, bySpring)) {
        return skip(token);
      }
      if (token == null && entersEncoder(call, response)) {
        return new EncoderGuard(call, request, response, entryHealth);
      }
    } catch (Throwable failure) {
      // The token must get back to the advice, or nothing would end this dispatch.
      try {
        entryHealth.callFailed(Enforcement.UNCHECKED, failure);
      } catch (Throwable outOfStack) {
        entryHealth.failedUnheard = true;
      }
    }
    return token;
  }

  private boolean entersEncoder(HttpCall call, Object response) {
    return !engine.snapshot().methodRules().isEmpty()
        && call.answer().entersEncoder(response, call.entryResponse());
  }

  private static Boolean skip(@Nullable DispatchToken begunHere) {
    if (begunHere != null) {
      begunHere.serving[0] = null;
      begunHere.call.over = true;
    }
    return Boolean.FALSE;
  }

  HttpCall newCall(Object request, Object response, String verb) {
    return new HttpCall(context, request, response, verb);
  }

  private HttpCall begin(Object request, Object response, String verb, Dispatch dispatch) {
    boolean continues = dispatch == Dispatch.ASYNC || dispatch == Dispatch.FORWARD;
    HttpCall call = continues ? ParkedRequest.resume(request) : null;
    if (call == null) {
      // A container may forward before any filter has run, as it does to a login page.
      boolean first = dispatch == Dispatch.REQUEST || dispatch == Dispatch.FORWARD;
      call = first ? logins.handOver(request) : null;
      if (call != null) {
        call.afterLogin(request, response, verb);
      } else {
        call = newCall(request, response, verb);
      }
      LocalInventory inventory = discovery;
      if (inventory != null) {
        inventory.deployments().serving(request);
      }
      if (!first || Cors.isPreflight(request, verb)) {
        call.leaveUncounted();
      }
    }
    return call;
  }

  private boolean admitsAtEntry(HttpCall call, Object request, Object response) {
    boolean admitted =
        call.state() != State.OPEN
            || enforcement.admits(call, call.check(Stage.ENTRY), request, response);
    entryHealth.recovered();
    return admitted;
  }
}
