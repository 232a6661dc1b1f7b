package dev.weir.integration.method;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.http.HttpCheckpoints;
import dev.weir.integration.method.MethodSite.Guards;
import dev.weir.reflect.MethodValues;
import dev.weir.rule.Binding;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint of woven methods. Each is known by a text, not a number, so that code woven by an
 * earlier Weir can never be taken for another method.
 */
final class MethodCheckpoint {
  private final ConcurrentMap<String, MethodSite> sites = new ConcurrentHashMap<>();
  private final MethodWarnings warnings;
  final Engine engine;
  final HttpCheckpoints requests;
  final Layer health;
  final LastingCalls lasting;

  /** Whether Weir has been detached. */
  final BooleanSupplier stopped;

  final CallsOnThread calls = new CallsOnThread();

  MethodCheckpoint(
      Engine engine,
      HttpCheckpoints requests,
      Health health,
      Clock clock,
      BooleanSupplier stopped) {
    this.engine = engine;
    this.requests = requests;
    this.warnings = new MethodWarnings(health);
    this.health = health.layer("method checkpoint");
    this.lasting = new LastingCalls(clock, health, this.health);
    this.stopped = stopped;
  }

  /** Announces a method that is being woven. Safe inside class loading. */
  void register(String method, MethodSite site) {
    // Woven code passes a constant, which a look-up then finds without comparing text.
    sites.put(method.intern(), site);
  }

  /** Ends the calls that are stuck, and warns of rules that do not suit their methods. */
  void review() {
    lasting.open.review();
    warnings.review(engine.snapshot());
    if (engine.snapshot().methodRules().isEmpty()) {
      // No call will come to show that the failure is over.
      health.recovered();
    }
    sites.values().forEach(this::guards);
  }

  /**
   * Answers the first question of {@link MethodAdvice}.
   *
   * @return null if no rule applies to the method now; a {@link PlainGuard}'s array if that has
   *     admitted the call; or else whether {@link #enter} needs the arguments
   */
  @Nullable Object query(String method) {
    MethodSite site = sites.get(method);
    Guards guards = site == null ? null : guards(site);
    if (guards == null || guards.list.isEmpty()) {
      return null;
    }
    if (guards.readArguments) {
      return true;
    }
    Object admitted = admitPlainly(guards, null);
    return admitted != null ? admitted : false;
  }

  private @Nullable Object admitPlainly(Guards guards, @Nullable Object @Nullable [] arguments) {
    PlainGuard plain = guards.plain;
    return plain == null ? null : plain.admit(calls, arguments, health);
  }

  /**
   * Decides a call.
   *
   * @return null to run the method; a {@link MethodCall#token} to run it and then complete; a
   *     {@link PlainGuard}'s array to run it and then empty; or, in place of running it, an {@link
   *     Optional} of the exception to throw or the value to return
   */
  @Nullable Object enter(String method, Class<?> owner, @Nullable Object @Nullable [] arguments) {
    MethodSite site = sites.get(method);
    if (site == null) {
      return null;
    }
    Guards guards = guards(site);
    Object admitted = arguments == null ? null : admitPlainly(guards, arguments);
    return admitted != null ? admitted : enterAsCall(guards, owner, arguments);
  }

  private @Nullable Object enterAsCall(
      Guards guards, Class<?> owner, @Nullable Object @Nullable [] arguments) {
    MethodCall outer = MethodCall.underWay(calls.innermost());
    if (outer != null && outer.admitted == null) {
      return null;
    }
    MethodCall call = new MethodCall(this, guards, outer, requests.currentCall(), arguments);
    Object answer = null;
    try {
      try {
        calls.setInnermost(call);
        answer = decide(call, owner, arguments);
      } finally {
        if (answer != call.token) {
          call.token[0] = null;
          call.leave();
          call.forgetApplication();
        }
      }
      health.recovered();
    } catch (Throwable e) {
      try {
        health.callFailed("calls to " + guards.site + " pass unchecked", e);
      } catch (Throwable outOfStack) {
        health.failedUnheard = true;
      }
    }
    return answer;
  }

  private @Nullable Object decide(
      MethodCall call, Class<?> owner, @Nullable Object @Nullable [] arguments)
      throws ReflectiveOperationException {
    String chargedAround = calls.plainRule();
    for (Guard guard : call.guards.list) {
      String id = guard.ruleId();
      if (!id.equals(chargedAround) && !call.covers(id) && guard.throwFits(owner)) {
        call.bindings.add(guard.binding);
      }
    }
    if (call.guards.site.endsLater) {
      return decideLasting(call, owner, arguments);
    }
    return call.bindings.isEmpty() ? null : check(call, owner);
  }

  /** For a method that returns a future or a publisher, whose rules may be checked elsewhere. */
  private Object decideLasting(
      MethodCall call, Class<?> owner, @Nullable Object @Nullable [] arguments)
      throws ReflectiveOperationException {
    List<Rule> later = new ArrayList<>(0);
    for (Guard guard : call.guards.list) {
      if (guard.checksSubscriptions() && call.bindings.remove(guard.binding)) {
        later.add(guard.binding.rule);
      }
    }
    if (!later.isEmpty()) {
      call.subscriptions = new SubscriptionCheckpoint(this, call, owner, arguments, later);
    }
    if (!call.guards.site.ofProxy) {
      List<Binding> paid = lasting.takeOver(call);
      Object answer = check(call, owner);
      call.bindings.addAll(paid);
      return answer;
    }
    List<Binding> checked = new ArrayList<>(call.bindings);
    Object answer = check(call, owner);
    if (answer == call.token && !checked.isEmpty()) {
      lasting.offer(call, checked);
    }
    return answer;
  }

  private Object check(MethodCall call, Class<?> owner) throws ReflectiveOperationException {
    for (int i = 0; i < call.bindings.size(); i++) {
      if (call.bindings.get(i).rule.needsOutcome) {
        lasting.open.catchUp(call.bindings.get(i).rule.id());
      }
    }
    Decision decision = engine.check(call, Stage.HANDLER, call.bindings);
    if (!decision.rejected()) {
      if (call.request == null && decision.needsOutcome()) {
        call.guards.noteNoRequest(call.bindings);
      }
      call.guards.noteAdmitted(engine);
      call.admitted = decision;
      return call.token;
    }
    call.reject();

    Guard guard = call.guards.of(decision.rule());
    if (guard.returns()) {
      return Optional.ofNullable(guard.returnValue());
    }
    Throwable exception =
        guard.throwsOwnException()
            ? guard.ownException(owner, decision)
            : announced(guard, owner, decision);
    call.rejectWith(exception);
    return Optional.of(exception);
  }

  RuntimeException announced(Guard guard, Class<?> owner, Decision decision)
      throws ReflectiveOperationException {
    RuntimeException exception = guard.defaultException(owner, decision);
    requests.methodRejected(decision, exception);
    return exception;
  }

  /** A getter that a rule limits runs unchecked here, as it does for a key. */
  @Nullable String readResult(Guards guards, @Nullable Object result, String path) {
    MethodCall around = calls.innermost();
    MethodCall reader = new MethodCall(this, guards, around, null, null);
    try {
      calls.setInnermost(reader);
      return MethodValues.result(result, path);
    } finally {
      reader.token[0] = null;
      reader.leave();
    }
  }

  Guards guards(MethodSite site) {
    Snapshot snapshot = engine.snapshot();
    Guards guards = site.guards;
    if (guards == null || guards.snapshot != snapshot) {
      guards = new Guards(site, snapshot, warnings);
      site.guards = guards;
    }
    return guards;
  }
}
