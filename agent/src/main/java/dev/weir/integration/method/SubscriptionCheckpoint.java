package dev.weir.integration.method;

import dev.weir.engine.Call;
import dev.weir.engine.Decision;
import dev.weir.engine.Resume;
import dev.weir.http.HttpCall;
import dev.weir.integration.method.MethodSite.Guards;
import dev.weir.integration.method.async.KeptRequest;
import dev.weir.integration.method.async.OpenCall;
import dev.weir.integration.method.async.Signals;
import dev.weir.reflect.Reactor;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks each subscription to one Mono or Flux that a method has returned, without blocking. Only
 * that publisher holds it, so the arguments live no longer than the application keeps them.
 */
final class SubscriptionCheckpoint {
  /** In a subscriber's Context: the ids of the rules that the subscriptions around it have met. */
  private static final String CHARGED = "dev.weir.rules";

  private final MethodCheckpoint methods;
  private final MethodSite site;
  private final Class<?> owner;
  private final @Nullable Object @Nullable [] arguments;
  private final Set<String> ruleIds;

  /** The request in which the method was called. It stands in where a subscriber has none. */
  private final @Nullable KeptRequest caller;

  /** Call it on the method's thread, before the method runs. */
  SubscriptionCheckpoint(
      MethodCheckpoint methods,
      MethodCall call,
      Class<?> owner,
      @Nullable Object @Nullable [] arguments,
      List<Rule> rules) {
    this.methods = methods;
    this.site = call.guards.site;
    this.owner = owner;
    this.arguments = arguments;
    this.ruleIds = rules.stream().map(Rule::id).collect(Collectors.toSet());
    this.caller = call.request == null ? null : keep(call.request, rules);
  }

  /** The publisher to hand on in place of this one. */
  Object guard(Object publisher) {
    try {
      Reactor reactor = Reactor.of(publisher);
      return reactor.defer(context -> subscribe(reactor, publisher, context));
    } catch (RuntimeException e) {
      return unchecked(publisher, e);
    }
  }

  private Object subscribe(Reactor reactor, Object publisher, Object context) {
    try {
      return methods.stopped.getAsBoolean()
          ? publisher
          : new Subscription(reactor, publisher).begin(context);
    } catch (Throwable e) {
      return unchecked(publisher, e);
    }
  }

  private Object unchecked(Object publisher, Throwable failure) {
    try {
      methods.health.callFailed("subscriptions to " + site + " pass unchecked", failure);
    } catch (Throwable outOfStack) {
      methods.health.failedUnheard = true;
    }
    return publisher;
  }

  private KeptRequest keep(Call request, List<Rule> rules) {
    return new KeptRequest(request, rules, methods.engine.snapshot().config.exempt);
  }

  private final class Subscription {
    private final Reactor reactor;
    private final Object publisher;
    private final Guards guards = methods.guards(site);
    private final MethodCall call = new MethodCall(methods, guards, null, null, arguments);
    private final OpenCall open = methods.lasting.open.open(call, site.toString());
    private final Set<Object> charged = new HashSet<>();
    private @Nullable KeptRequest request;

    Subscription(Reactor reactor, Object publisher) {
      this.reactor = reactor;
      this.publisher = publisher;
    }

    Object begin(Object context) {
      MethodCall around = methods.calls.innermost();
      try {
        // A limited getter that gives a key then runs unchecked.
        methods.calls.setInnermost(call);
        return check(context);
      } catch (RuntimeException | Error e) {
        open.breakOff(null);
        throw e;
      } finally {
        call.token[0] = null;
        methods.calls.setInnermost(around);
      }
    }

    private Object check(Object context) {
      charged.addAll((Set<?>) reactor.entry(context, CHARGED, Collections.emptySet()));
      List<Rule> rules = new ArrayList<>();
      for (Guard guard : guards.list) {
        String id = guard.ruleId();
        if (guard.checksSubscriptions() && ruleIds.contains(id) && !charged.contains(id)) {
          call.bindings.add(guard.binding);
          rules.add(guard.binding.rule);
        }
      }
      if (rules.isEmpty()) {
        return publisher;
      }
      request = requestFor(rules, context);
      call.subscribeIn(request, open);

      CompletableFuture<Decision> gate = new CompletableFuture<>();
      Resume resume = new Resume(reactor.threadsLikeThis(), later -> gate.complete(note(later)));
      Decision decision = methods.engine.check(call, Stage.HANDLER, call.bindings, resume);
      if (decision != null) {
        Object answer = answer(note(decision));
        return decision.needsOutcome() ? Signals.follow(reactor, answer, open) : answer;
      }
      Object answer = reactor.after(gate, reactor.defer(unused -> answer(gate.join())));
      return Signals.follow(reactor, answer, open);
    }

    /** The Context comes first, as one request's thread may subscribe for another. */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable KeptRequest requestFor(List<Rule> rules, Object context) {
      Object served = reactor.entry(context, Reactor.REQUEST, this);
      boolean inContext = served instanceof HttpCall && !((HttpCall) served).isOver();
      Call current = inContext ? (HttpCall) served : methods.requests.currentCall();
      return current == null || (caller != null && caller.original() == current)
          ? caller
          : keep(current, rules);
    }

    /** Takes the decision, for a subscriber that may have left meanwhile. */
    private Decision note(Decision decision) {
      call.forgetApplication();
      if (!decision.rejected()) {
        call.admitted = decision;
        if (!open.isStillOpen()) {
          decision.complete(Outcome.REJECTED);
        }
      }
      return decision;
    }

    private Object answer(Decision decision) {
      try {
        Object answer = decision.rejected() ? refuse(decision) : admit(decision);
        methods.health.recovered();
        return answer;
      } catch (Throwable e) {
        return unchecked(publisher, e);
      }
    }

    private Object refuse(Decision decision) throws ReflectiveOperationException {
      Call original = request == null ? null : request.original();
      if (original != null) {
        original.noteRejectionInside();
      }
      return reactor.error(methods.announced(guards.of(decision.rule()), owner, decision));
    }

    private Object admit(Decision decision) {
      if (decision.needsOutcome()) {
        methods.lasting.watch(call, open);
        if (request == null) {
          guards.noteNoRequest(call.bindings);
        }
      }
      call.bindings.forEach(binding -> charged.add(binding.rule.id()));
      return reactor.withEntry(publisher, CHARGED, charged);
    }
  }
}
