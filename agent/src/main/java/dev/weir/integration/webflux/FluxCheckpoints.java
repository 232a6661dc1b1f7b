package dev.weir.integration.webflux;

import dev.weir.exchange.Exchange;
import dev.weir.http.Handler;
import dev.weir.http.HttpCall;
import dev.weir.integration.Core;
import dev.weir.reflect.NamedMethod;
import dev.weir.reflect.Property;
import dev.weir.reflect.Reactor;
import dev.weir.rule.Mode;
import dev.weir.rule.snapshot.Snapshot;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives WebFlux's hooks their answers. Each hooked method returns a Mono. Where a check must wait,
 * the method is skipped for a Mono that calls it again later, and that second call passes.
 */
final class FluxCheckpoints {
  private static final NamedMethod HANDLE_EXCHANGE = new NamedMethod("handle", 1);
  private static final NamedMethod CALL_HANDLER = new NamedMethod("handle", 2);

  final Arrivals arrivals;
  final AdapterServlets adapters = new AdapterServlets();
  final FluxApps apps;

  private final Core core;
  private final GatewayRoutes routes = new GatewayRoutes();
  private volatile boolean requestSeen;
  private volatile boolean anyRuleNeedsOutcome;
  private volatile boolean anyMethodReadsRequest;

  /** Rules under which no request holds anything until its end, if those in force are such. */
  private volatile @Nullable Snapshot holdingNothing;

  FluxCheckpoints(Core core) {
    this.core = core;
    this.arrivals = new Arrivals(core.exchanges);
    this.apps = new FluxApps(routes, core.health);
    core.onRulesChange(this::followRules);
    followRules();
  }

  private synchronized void followRules() {
    Snapshot rules = core.engine.snapshot();
    anyRuleNeedsOutcome =
        rules.rules().stream().anyMatch(rule -> rule.needsOutcome && !rule.outbound);
    anyMethodReadsRequest = rules.methodRules().stream().anyMatch(rule -> rule.readsOuterRequest);
    boolean holds =
        anyRuleNeedsOutcome
            || hasMethodRules()
            || rules.overload.mode != Mode.OFF
            || core.exchanges.readsBodies()
            || rules.rules().stream().anyMatch(rule -> rule.waitMillis > 0 && !rule.outbound);
    holdingNothing = holds ? null : rules;
  }

  /** Hearing the end takes two operators, which a trivial request pays for with a few percent. */
  private boolean mustHearEnds() {
    return holdingNothing != core.engine.snapshot() || core.requests.timesEndpoints();
  }

  @Nullable Object enter(Object outermost, Object exchange) {
    HttpCall around = core.requests.currentCall();
    boolean chargedAsServlet = around != null && !(around instanceof Exchange);
    Map<String, Object> attributes = FluxExchange.attributesOf(exchange);
    if (chargedAsServlet || FluxExchange.in(attributes) != null) {
      return null;
    }
    if (!requestSeen) {
      requestSeen = true;
      apps.add(Property.read(exchange, "applicationContext"));
    }
    FluxExchange call =
        FluxExchange.begin(core.exchanges, exchange, attributes, arrivals.current());
    CompletableFuture<Boolean> later = new CompletableFuture<>();
    Boolean admitted = call.enter(later::complete);
    boolean serves = hasMethodRules();

    call.heardToEnd = mustHearEnds();
    if (Boolean.TRUE.equals(admitted) && !serves) {
      return call.heardToEnd ? (UnaryOperator<Object>) call::endingWith : null;
    }
    Object work = outcome(call, admitted, later, () -> HANDLE_EXCHANGE.get(outermost, exchange));
    return Optional.of(
        call.endingWith(serves ? call.monos.withEntry(work, Reactor.REQUEST, call) : work));
  }

  @Nullable Object atHandler(Object adapter, Object exchange, Object handler) {
    FluxExchange call = FluxExchange.of(exchange);
    if (call == null || needsNoCheck(call, exchange)) {
      return null;
    }
    // One handler serves all of a gateway's routes.
    Object route = GatewayRoutes.chosen(handler, call.attributes);
    if (!call.reaches(route != null ? route : handler, exchange)) {
      return null;
    }
    Handler named =
        route != null
            ? FluxHandlers.ofRoute(routes.nameOf(route), call)
            : FluxHandlers.of(handler, call);
    if (named == null) {
      return null;
    }
    CompletableFuture<Boolean> later = new CompletableFuture<>();
    Boolean admitted = call.atHandler(named, later::complete);
    if (Boolean.TRUE.equals(admitted) && !hasMethodRules()) {
      followAnswer(call);
      return null;
    }
    return Optional.of(
        outcome(call, admitted, later, () -> CALL_HANDLER.get(adapter, exchange, handler)));
  }

  private boolean needsNoCheck(FluxExchange call, Object exchange) {
    if (call.heardToEnd) {
      return false;
    }
    // A reload has brought rules that need its end, which is too late to ask for.
    if (mustHearEnds()) {
      return true;
    }
    return !core.engine.snapshot().waitsForHandlers
        && exchange == call.latest
        && FluxHandlers.isRoutedAsSent(call);
  }

  /** Lets the methods that a controller calls know the request, on whichever thread it runs. */
  @Nullable UnaryOperator<Object> serveController(Object exchange) {
    FluxExchange call = hasMethodRules() ? FluxExchange.of(exchange) : null;
    return call == null ? null : arguments -> call.monos.flatMap(arguments, call::serving);
  }

  /** The app's exception handlers must never see a method's rejection. */
  @Nullable Object controllerThrew(Object exchange, Object thrown) {
    FluxExchange call = FluxExchange.of(exchange);
    return call != null && call.answers((Throwable) thrown) ? Optional.of(call.rejection()) : null;
  }

  /** The same for what a filter, a functional route or a gateway's route throws. */
  @Nullable UnaryOperator<Object> watchFilters(Object exchange) {
    FluxExchange call = anyRuleNeedsOutcome || hasMethodRules() ? FluxExchange.of(exchange) : null;
    if (call == null) {
      return null;
    }
    followAnswer(call);
    Function<Throwable, Object> answer =
        thrown -> call.answers(thrown) ? call.rejection() : call.monos.error(thrown);
    return work -> call.monos.apply(work, "onErrorResume", answer);
  }

  @Nullable Object writeBody(Object response, Object body) {
    return anyRuleNeedsOutcome ? LastPiece.writing(response, body) : null;
  }

  /** The Mono that stands in for a hooked method's: its own once admitted, or the rejection. */
  private Object outcome(
      FluxExchange call,
      @Nullable Boolean admitted,
      CompletableFuture<Boolean> later,
      Supplier<Object> method) {
    Function<Object, Object> next =
        passes -> {
          if (!(Boolean) passes) {
            return call.rejection();
          }
          followAnswer(call);
          return hasMethodRules()
              ? call.monos.flatMap(call.serving(passes), unused -> method.get())
              : method.get();
        };
    return admitted != null ? next.apply(admitted) : call.lookups.before(later, next);
  }

  /** Nothing tells yet which methods the request will call. */
  private void followAnswer(FluxExchange call) {
    if (call.awaitsOutcome() || anyMethodReadsRequest) {
      call.awaitLastPiece();
    }
  }

  private boolean hasMethodRules() {
    return !core.engine.snapshot().methodRules().isEmpty();
  }
}
