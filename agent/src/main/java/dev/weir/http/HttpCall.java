package dev.weir.http;

import dev.weir.base.Layer;
import dev.weir.engine.Call;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.integration.servlet.ContainerLogin;
import dev.weir.integration.servlet.ServletApi;
import dev.weir.integration.spring.SpringHandlers;
import dev.weir.inventory.Latency;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import org.jspecify.annotations.Nullable;

/** One HTTP request, across all its filters, servlets and dispatches. */
public final class HttpCall extends Call {
  /** What all requests share. */
  public static final class Context {
    public final MethodRejections rejections = new MethodRejections();

    private final Engine engine;
    private final ClientAddresses addresses;
    private final EndpointNamer endpoints;

    public Context(Engine engine, ClientAddresses addresses, EndpointNamer endpoints) {
      this.engine = engine;
      this.addresses = addresses;
      this.endpoints = endpoints;
    }

    /** Withdraws the warnings that a change of the rules may have answered. */
    public void review(Snapshot rules) {
      endpoints.review(rules);
      addresses.review(rules.identity());
    }
  }

  /** Whether the request's limits are still to be checked. */
  public enum State {
    OPEN,
    /** A preflight, or a dispatch that belongs to a request already charged. */
    UNCOUNTED,
    REJECTED
  }

  private final Context context;
  private String verb;

  // Read at once: some containers change the same request object in a forward.
  private String path;

  /** As the container made it. A filter's wrapper may hide the socket and forwarding headers. */
  private Object entryRequest;

  private Object entryResponse;

  /** As the filters so far have wrapped it, which is where the user is. */
  private Object request;

  private State state = State.OPEN;
  private @Nullable Object handler;
  private @Nullable Class<?> endpointClass;
  private String endpointMethod = "";
  private boolean routedBySpring;
  private @Nullable String address;
  private boolean userIsSecret;
  private volatile @Nullable RequestEnding ending;
  private @Nullable Stopwatch stopwatch;
  private @Nullable Snapshot entryRules;
  private @Nullable Decision entryDecision;

  /** Whether no dispatch is serving it, and no listener awaits its end. */
  public boolean over;

  /** Whether a dispatch has taken it on, and so will end it. */
  public boolean dispatched;

  /** Set while the request is on its way to the container's form login. */
  public @Nullable ContainerLogin formLogin;

  private final RequestAnswer answer = new RequestAnswer();

  public HttpCall(Context context, Object request, Object response, String verb) {
    this.context = context;
    this.verb = verb;
    this.path = RequestPath.of(request);
    this.entryRequest = request;
    this.entryResponse = response;
    this.request = request;
  }

  /** Matches rules on the path that the container's login takes the request for. */
  public void countAs(String loginPath) {
    path = loginPath;
  }

  /** Takes the request as the app gets it, since the container's login may have changed it. */
  public void afterLogin(Object admitted, Object response, String admittedVerb) {
    verb = admittedVerb;
    path = RequestPath.of(admitted);
    entryRequest = admitted;
    entryResponse = response;
    request = admitted;
    address = null;
    formLogin = null;
  }

  public Object entryRequest() {
    return entryRequest;
  }

  public Object entryResponse() {
    return entryResponse;
  }

  public Object latestRequest() {
    return request;
  }

  /** Notes the request as the latest filter, servlet or handler has received it. */
  public void see(Object wrapped) {
    request = wrapped;
  }

  /** A filter may have changed the verb, as those for a hidden {@code _method} field do. */
  public String verbOf(Object wrapped) {
    String changed = wrapped == entryRequest ? null : ServletApi.METHOD.text(wrapped);
    return changed != null ? changed : verb;
  }

  /** Sends a method rule's response, if its rejection is what was thrown. */
  public boolean answer(Throwable thrown, Object wrappedRequest, Object wrappedResponse) {
    RejectedMethod rejection = context.rejections.behind(thrown);
    if (answer.sealed()) {
      return rejection != null || answer.caused(thrown);
    }
    boolean answered =
        rejection != null
            && rejection.answer(answer, wrappedRequest, wrappedResponse, entryResponse);
    if (answered) {
      reject();
    }
    return answered;
  }

  /**
   * Charges the rules that newly apply. At a plain servlet, rules that are all checked at entry
   * would only be matched again on the same verb and path, so there the entry's decision stands.
   */
  public Decision check(Stage stage) {
    Snapshot rules = context.engine.snapshot();
    boolean asAtEntry = rules == entryRules && request == entryRequest && !routedBySpring;
    if (entryDecision != null && asAtEntry && !rules.waitsForHandlers()) {
      return entryDecision;
    }
    Decision decision = context.engine.check(this, stage);
    entryRules = stage == Stage.ENTRY ? rules : null;
    entryDecision = decision;
    return decision;
  }

  /** Sees to it that the decision is completed, if a rule cares how or when the request ends. */
  void follow(Decision decision, Layer health) {
    if (ending == null && decision.needsOutcome()) {
      ending = new RequestEnding(decision, entryResponse, health);
    }
  }

  public RequestAnswer answer() {
    return answer;
  }

  /** Null where no rule cares how or when the request ends. */
  public @Nullable RequestEnding ending() {
    return ending;
  }

  /**
   * Times the endpoint just reached. A forward ends the call before it; a new dispatch does not.
   */
  public void time(Latency latency) {
    if (stopwatch != null) {
      if (stopwatch.records(latency)) {
        return;
      }
      stopwatch.stop();
    }
    stopwatch = new Stopwatch(latency);
  }

  /** Null unless an endpoint is being timed. */
  public @Nullable Stopwatch stopwatch() {
    return stopwatch;
  }

  /** Notes that Weir has answered the request, which is then over for every rule. */
  void reject() {
    state = State.REJECTED;
    if (ending != null) {
      ending.rejected();
    }
  }

  public State state() {
    return state;
  }

  public void leaveUncounted() {
    state = State.UNCOUNTED;
  }

  /** Whether this is the latest endpoint again, as in a call to {@code super.service}. */
  public boolean isAt(Object servletOrHandler) {
    return handler == servletOrHandler;
  }

  /** Moves on to an endpoint, and tells at which stage that puts the request. */
  public Stage reach(
      String wrappedVerb, Object next, Class<?> type, String method, boolean bySpring) {
    Stage stage = handler == null ? Stage.HANDLER : Stage.FORWARD;
    verb = wrappedVerb;
    handler = next;
    endpointClass = type;
    endpointMethod = method;
    routedBySpring = bySpring;
    return stage;
  }

  @Override
  public boolean isOver() {
    RequestEnding followed = ending;
    return over || (followed != null && followed.hasEnded());
  }

  @Override
  public String verb() {
    return verb;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public @Nullable String endpoint() {
    return endpointClass == null
        ? null
        : context.endpoints.name(context.engine.snapshot(), endpointClass, endpointMethod);
  }

  @Override
  public @Nullable String declaredPath() {
    return routedBySpring
        ? SpringHandlers.declaredPath(request)
        : RequestPath.welcomeFolder(entryRequest, path);
  }

  @Override
  public @Nullable String address() {
    if (address == null) {
      address = context.addresses.of(entryRequest, identity());
    }
    return address;
  }

  @Override
  public @Nullable String value(ValueSource part) {
    if (part.kind() == ValueSource.Kind.USER) {
      return user();
    }
    String value = RequestValues.of(request, part, identity());
    return formLogin != null && part.kind() == ValueSource.Kind.PARAM
        ? formLogin.field(request, part.name(), value)
        : value;
  }

  @Override
  public boolean userIsSecret() {
    return userIsSecret;
  }

  private @Nullable String user() {
    for (ValueSource source : identity().user()) {
      String user = RequestValues.of(request, source, identity());
      if (user != null) {
        userIsSecret = source.secretAsUser();
        return user;
      }
    }
    return null;
  }

  private Identity identity() {
    return context.engine.snapshot().identity();
  }
}
