package dev.weir.integration.vertx;

import dev.weir.engine.Decision;
import dev.weir.exchange.ArrivingBody;
import dev.weir.exchange.Exchange;
import dev.weir.exchange.Serving;
import dev.weir.http.Handler;
import dev.weir.http.HttpCheckpoints;
import dev.weir.http.HttpResponse;
import dev.weir.rule.source.ValueSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request, across all its routers, reroutes and threads. */
final class VertxExchange extends Exchange implements Executor {
  private static final VertxMethod VERTX = new VertxMethod("vertx");
  private static final VertxMethod CONTEXT = new VertxMethod("getOrCreateContext");
  private static final VertxMethod RUN = new VertxMethod("runOnContext", "Handler");

  final VertxRequest request;
  final VertxResponse response;

  /** Set once Quarkus has handed it to Undertow, where the servlet's checkpoints take over. */
  volatile boolean leftToServlets;

  /** The rate headers that a reroute has cleared, until they are put back. */
  @Nullable Map<String, String> clearedHeaders;

  private final VertxServers servers;
  private final Object context;
  private final AtomicInteger stretches = new AtomicInteger();
  private boolean entered;
  private @Nullable Object endpoint;
  private volatile @Nullable CompletableFuture<Boolean> awaited;
  private volatile boolean watched;
  private volatile boolean queuedForWorker;
  private volatile boolean answering;
  private volatile boolean clientHasLeft;
  private volatile boolean letGo;

  VertxExchange(VertxServers servers, VertxRequest request, VertxResponse response) {
    super(servers.core.exchanges, request, response);
    this.servers = servers;
    this.request = request;
    this.response = response;
    this.context = CONTEXT.of(VERTX.of(request.routing));
  }

  /** Whether the hooked method may run now. The entry is checked once. */
  boolean passesEntry(Held held) {
    if (entered) {
      return true;
    }
    entered = true;
    CompletableFuture<Boolean> later = new CompletableFuture<>();
    return passes(enter(later::complete), later, held);
  }

  /** The same at an endpoint, for which {@code chosen} stands. It passes when it comes again. */
  boolean passesHandler(Object chosen, Supplier<Handler> handler, Held held) {
    if (!passesEntry(held)) {
      return false;
    } else if (chosen == endpoint) {
      return true;
    } else if (isOver() && state() == State.OPEN && response.isComplete()) {
      // Middleware has answered it, and has still passed it on.
      return true;
    }
    endpoint = chosen;
    routeAs(request.verb(), path());
    CompletableFuture<Boolean> later = new CompletableFuture<>();
    return passes(atHandler(handler.get(), later::complete), later, held);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Going on reports its own failures.
  private boolean passes(@Nullable Boolean admitted, CompletableFuture<Boolean> later, Held held) {
    if (admitted == null) {
      awaited = later;
      watch();
      long demand = servers.inflows.pause(request.own);
      held.suspend();
      later.whenCompleteAsync((answer, never) -> goOn(answer, demand, held), this);
      return false;
    } else if (admitted || mayRunWithoutClient()) {
      watchIfAwaited();
      return true;
    }
    drop(held);
    return false;
  }

  private void goOn(boolean admitted, long demand, Held held) {
    try {
      if (!admitted && !mayRunWithoutClient()) {
        drop(held);
        return;
      }
      try {
        // The first piece comes only after this task, so the app has time to ask for it.
        servers.inflows.fetch(request.own, demand);
      } finally {
        held.resume();
      }
    } catch (Throwable failure) {
      servers.core.requests.entryHealth.callFailed(HttpCheckpoints.UNCHECKED, failure);
    }
  }

  /** The connection's next request lies behind this one's body, which must therefore flow away. */
  private void drop(Held held) {
    end(null);
    held.abandon();
    servers.inflows.fetch(request.own, Long.MAX_VALUE);
  }

  /** Lets it go on unchecked, if it is waiting, since Weir is about to stop. */
  void letGo() {
    letGo = true;
    leaveUncounted();
    CompletableFuture<Boolean> waiting = awaited;
    if (waiting != null) {
      waiting.complete(true);
    }
  }

  /** Whether Weir has answered for what the app has thrown, which must then go no further. */
  boolean answersFailure(Throwable thrown, Held held) {
    answering = true;
    boolean answered = answers(thrown);
    answering = false;
    if (answered) {
      drop(held);
    }
    return answered;
  }

  /** A hook's answer for a stretch of the app's code, in which method rules know the request. */
  BiConsumer<@Nullable Object, @Nullable Object> runsAppCode() {
    Serving serving = serve();
    stretches.incrementAndGet();
    return (returned, thrown) -> {
      serving.close();
      stretches.decrementAndGet();
      breakOffIfIdle();
      watchIfAwaited();
    };
  }

  void queueForWorker() {
    // Without the other hook, nothing would say that the worker has taken it.
    queuedForWorker = servers.core.weaver.hasWoven(VertxIntegration.ON_WORKER);
  }

  /** As {@link #runsAppCode}, on the worker for which it was queued. */
  BiConsumer<@Nullable Object, @Nullable Object> runsOnWorker() {
    BiConsumer<@Nullable Object, @Nullable Object> stretch = runsAppCode();
    queuedForWorker = false;
    return stretch;
  }

  /** Its size does not matter, as Vert.x ends a response without waiting for the client to read. */
  void sendsLastPiece() {
    if (!clientHasLeft && !response.isClosed()) {
      sendsLastPiece(0);
    }
  }

  /** Hears that its response is complete, or that it never will be. */
  void responseEnded(boolean complete) {
    if (complete && !clientHasLeft) {
      if (!answering) {
        end(null);
      }
      return;
    }
    clientHasLeft = true;
    breakOffIfIdle();
  }

  /**
   * A worker takes up and finishes a request whose client has left, so its place is still in use.
   */
  private void breakOffIfIdle() {
    if (clientHasLeft && !queuedForWorker && stretches.get() == 0) {
      breakOff();
    }
  }

  private void watchIfAwaited() {
    if (ending() != null) {
      watch();
    }
  }

  private void watch() {
    if (!watched) {
      watched = true;
      servers.ends.watch(this);
    }
  }

  @Override
  public void execute(Runnable task) {
    RUN.call(context, VertxObjects.handler(context, task));
  }

  @Override
  protected Executor executor() {
    return this;
  }

  @Override
  protected void collectBody(ArrivingBody into, Runnable done) {
    watch();
    // A form that the app has read is no loss, as its fields can be asked for.
    if (!servers.inflows.collect(this, into, done)
        && !String.valueOf(request.header("Content-Type")).contains("form")) {
      bodyIsTaken();
    }
  }

  @Override
  protected void findUser(Runnable done) {
    LazyIdentity.find(request, this, done);
  }

  @Override
  public @Nullable String value(ValueSource source) {
    if (source.kind == ValueSource.Kind.QUERY) {
      return request.queryValue(source.name);
    }
    String value = super.value(source);
    if (value == null && endpoint == null && source.kind == ValueSource.Kind.SESSION_ID) {
      servers.warnOfEarlySession();
    }
    return value;
  }

  @Override
  protected void sendRejection(Decision decision, HttpResponse into) {
    if (!letGo) {
      super.sendRejection(decision, into);
    }
  }

  @Override
  protected void sendRateHeaders(Decision decision, HttpResponse into) {
    if (!letGo) {
      super.sendRateHeaders(decision, into);
    }
  }
}
