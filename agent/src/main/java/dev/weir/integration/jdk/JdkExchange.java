package dev.weir.integration.jdk;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.weir.base.EventLoops;
import dev.weir.exchange.ArrivingBody;
import dev.weir.exchange.Exchange;
import dev.weir.exchange.Serving;
import dev.weir.http.Handler;
import dev.weir.http.HttpCheckpoints;
import dev.weir.weave.Hook;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One request on the JDK's server. On a thread of the app's executor it waits as a servlet request
 * does. On the dispatcher it returns without an answer, and goes on there later.
 */
final class JdkExchange extends Exchange {
  private final JdkServers servers;
  private final HttpExchange http;
  private final Object inner;
  private final InputStream socketBody;
  private final Executor executor;

  /** As the filters have wrapped it so far. */
  private HttpExchange latest;

  /** While Weir has the request, a filter that has got control back must not close it. */
  private volatile boolean held;

  private volatile boolean closeWanted;
  private @Nullable Thread runningOn;

  private JdkExchange(JdkServers servers, HttpExchange http, Object inner, Executor executor) {
    super(servers.core.exchanges, new JdkRequest(http, servers.missing), new JdkResponse(http));
    this.servers = servers;
    this.http = http;
    this.latest = http;
    this.inner = inner;
    this.socketBody = http.getRequestBody();
    this.executor = executor;
  }

  static JdkExchange of(JdkServers servers, HttpExchange http, Object inner) {
    Object server = Internal.SERVER.of(inner);
    Executor executor =
        Dispatcher.isThisThread(server)
            ? new Dispatcher(server)
            : (Executor) Internal.EXECUTOR.of(server);
    return new JdkExchange(servers, http, inner, executor);
  }

  /** Checks the entry, and gives the hook's answer. The chains are made anew for each request. */
  Object arrive(Filter.Chain chain) {
    SocketOutput.watch(inner, this);
    Object lastChain = Internal.NEXT_CHAIN.of(Internal.CHAIN_HANDLER.of(chain));
    HttpHandler handler = (HttpHandler) Internal.CHAIN_HANDLER.of(lastChain);
    Internal.CHAIN_HANDLER.set(lastChain, (HttpHandler) wrapped -> reachHandler(handler, wrapped));
    held = true;
    return goesOn(enter(admitted -> resume(admitted, chain::doFilter))) ? new Filters() : Hook.SKIP;
  }

  /** Hears that the app closes the exchange, and tells whether that may happen yet. */
  boolean mayClose() {
    // An app that closes in a finally block would cut off a rejected method's response.
    boolean unwinding =
        runningOn == Thread.currentThread() && !response().committed() && hasRejectionInside();
    if (held || unwinding) {
      closeWanted = true;
      return false;
    } else if (response().committed()) {
      end(null);
    } else {
      breakOff();
    }
    return true;
  }

  /** Hears that so many bytes are about to be written to its socket. */
  void answerGoesOut(int bytes) {
    if (servers.core.weaver.isStopped()) {
      // After a detach no hook will tell of its end, and others may be waiting for its place.
      end(null);
    } else if (awaitsOutcome() && AnswerEnd.comesWith(inner, bytes)) {
      sendsLastPiece(bytes);
    }
  }

  /** The server chooses the context before any dots are resolved. */
  @Override
  public boolean pathClimbs() {
    return http.getRequestURI().getPath().contains("/..");
  }

  @Override
  protected boolean waitsOnItsThread() {
    return !EventLoops.includeThisThread();
  }

  @Override
  protected Executor executor() {
    return executor;
  }

  @Override
  protected void collectBody(ArrivingBody into, Runnable done) {
    ReadAhead body = new ReadAhead(latest.getRequestBody(), into);
    latest.setStreams(body, null);
    if (waitsOnItsThread() || !into.takesMore() || bodyHasCome()) {
      body.fill();
      done.run();
    } else if (!servers.bodyThreads.run(() -> fillAndReturn(body, done))) {
      done.run();
    }
  }

  private void fillAndReturn(ReadAhead body, Runnable done) {
    body.fill();
    try {
      executor.execute(done);
    } catch (RejectedExecutionException serverStopped) {
      breakOff();
    }
  }

  private void reachHandler(HttpHandler handler, HttpExchange wrapped) throws IOException {
    latest = wrapped;
    if (servers.core.weaver.isStopped() || checkHandler(handler)) {
      run(handler);
    }
  }

  private boolean checkHandler(HttpHandler handler) {
    Handler endpoint;
    try {
      endpoint = Contexts.handler(http.getHttpContext(), path());
      see(new JdkRequest(latest, servers.missing));
    } catch (Throwable failure) {
      servers.core.requests.handlerHealth.callFailed(HttpCheckpoints.UNCHECKED, failure);
      return true;
    }
    held = true;
    Boolean admitted = atHandler(endpoint, later -> resume(later, handler));
    if (admitted == null) {
      warnIfFiltersReturnEarly(http.getHttpContext());
    }
    return goesOn(admitted);
  }

  private void warnIfFiltersReturnEarly(HttpContext context) {
    if (context.getAuthenticator() != null || !context.getFilters().isEmpty()) {
      servers.core.health.warn(
          "early filters",
          "a request waited at its handler on a JDK server with no executor, so its filters returned first, and a ThreadLocal that they or the Authenticator set may be gone or be another request's; give the server an executor, or keep its rules at entry");
    }
  }

  /** Acts on a check's answer, which is null if it comes later. */
  private boolean goesOn(@Nullable Boolean admitted) {
    if (admitted == null) {
      return false;
    } else if (admitted) {
      held = false;
    } else {
      closeRejected();
    }
    return admitted;
  }

  /** The server is no longer on the stack, so this deals with an exception in its place. */
  private void resume(boolean admitted, HttpHandler next) {
    if (!goesOn(admitted)) {
      return;
    }
    try {
      run(next);
    } catch (Throwable thrown) {
      end(thrown);
      Internal.closeConnection(inner);
    }
  }

  private void run(HttpHandler next) throws IOException {
    Serving serving = serve();
    runningOn = Thread.currentThread();
    try {
      next.handle(latest);
    } catch (IOException | RuntimeException | Error thrown) {
      if (!answersRejection(thrown)) {
        throw thrown;
      }
    } finally {
      serving.close();
      runningOn = null;
      if (closeWanted && !isOver()) {
        http.close();
      }
    }
  }

  private boolean answersRejection(Throwable thrown) {
    boolean wasHeld = held;
    held = true;
    boolean answered = answers(thrown);
    if (answered) {
      closeRejected();
    } else {
      held = wasHeld;
    }
    return answered;
  }

  /** Closing reads what is left of the body, so that the connection can serve another request. */
  private void closeRejected() {
    end(null);
    if (waitsOnItsThread() || bodyHasCome()) {
      close();
    } else if (!servers.bodyThreads.run(this::close)) {
      // The server then finds the body unfinished, and drops the connection.
      Internal.BODY_CLOSED.set(socketBody, true);
      close();
    }
  }

  private void close() {
    held = false;
    http.close();
  }

  /** Whether all of the body can be read without waiting. */
  private boolean bodyHasCome() {
    Headers headers = http.getRequestHeaders();
    String length = headers.getFirst("Content-Length");
    try {
      return !headers.containsKey("Transfer-Encoding")
          && (length == null || socketBody.available() >= Long.parseLong(length));
    } catch (IOException | NumberFormatException unknown) {
      return false;
    }
  }

  /** The hook's answer for an admitted request. It lasts while the server runs the filters. */
  private final class Filters
      implements BiConsumer<@Nullable Object, @Nullable Object>, BooleanSupplier {
    private final Serving serving = serve();
    private boolean answered;

    @Override
    public void accept(@Nullable Object returned, @Nullable Object thrown) {
      serving.close();
      if (thrown != null) {
        answered = answersRejection((Throwable) thrown);
        end((Throwable) thrown);
      }
    }

    @Override
    public boolean getAsBoolean() {
      return answered;
    }
  }
}
