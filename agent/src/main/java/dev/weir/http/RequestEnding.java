package dev.weir.http;

import dev.weir.base.Layer;
import dev.weir.engine.Decision;
import dev.weir.integration.servlet.AsyncEnd;
import dev.weir.integration.servlet.ServletApi;
import dev.weir.reflect.Causes;
import dev.weir.rule.Outcome;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Completes a request's decision with its outcome, once, on whichever thread the request ends. */
public final class RequestEnding {
  /** How Tomcat, Jetty and Spring say that the client has gone. */
  private static final Pattern CLIENT_GONE =
      Pattern.compile(".*\\.(ClientAbort|Eof|AsyncRequestNotUsable)Exception");

  private final Decision decision;
  private final Object response;
  private final Layer health;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile @Nullable AsyncEnd listener;
  private volatile boolean brokenOff;
  private volatile @Nullable Throwable thrownByHandler;

  RequestEnding(Decision decision, Object response, Layer health) {
    this.decision = decision;
    this.response = response;
    this.health = health;
  }

  /** Notes an exception that a framework is about to turn into an answer. */
  public void handlerThrew(Throwable thrown) {
    thrownByHandler = thrown;
    noteDisconnect(thrown);
  }

  /** Notes a time-out or disconnect, after which the status says nothing of what the app did. */
  void brokenOff() {
    brokenOff = true;
  }

  /**
   * Ends the request with its dispatch, unless it goes on asynchronously. Containers may call their
   * listeners after the client has its answer, so the last dispatch does not wait for that.
   *
   * @return whether it goes on
   */
  public boolean dispatchEnded(Object request, @Nullable Throwable escaping) {
    try {
      Object async = escaping == null ? ServletApi.asyncContext(request) : null;
      if (async != null) {
        listener = AsyncEnd.listen(async, () -> end(null), this::brokenOff);
        return true;
      }
    } catch (Throwable failure) {
      brokenOff();
      health.callFailed(
          "cannot follow an async request, so it stays counted and frees its place", failure);
    }
    end(escaping);
    return false;
  }

  boolean hasEnded() {
    AsyncEnd latest = listener;
    return ended.get() || (latest != null && latest.failed());
  }

  /** Ends a request that Weir itself has answered. */
  void rejected() {
    ended.set(true);
    decision.complete(Outcome.REJECTED);
  }

  public void end(@Nullable Throwable escaping) {
    // A second look could find the response already serving another request.
    if (ended.getAndSet(true)) {
      return;
    }
    Outcome outcome = Outcome.UNKNOWN;
    try {
      outcome = read(escaping);
      health.recovered();
    } catch (Throwable failure) {
      health.callFailed("cannot read how a request ended, so it stays counted", failure);
    } finally {
      decision.complete(outcome);
    }
  }

  private Outcome read(@Nullable Throwable escaping) {
    if (escaping != null) {
      noteDisconnect(escaping);
    }
    if (brokenOff) {
      return Outcome.UNKNOWN;
    }
    if (escaping != null) {
      return Outcome.response(500, null, escaping);
    }
    Integer status = (Integer) ServletApi.STATUS.call(response);
    if (status == null) {
      throw new UnsupportedOperationException("a response's status takes Servlet 3.0 or later");
    }
    return Outcome.response(
        status, ServletApi.RESPONSE_HEADER.text(response, "Location"), thrownByHandler);
  }

  /** Other containers throw a plain {@code IOException} from the middle of the answer. */
  private void noteDisconnect(Throwable thrown) {
    boolean answering = ServletApi.COMMITTED.holds(response);
    if (Causes.include(
        thrown,
        cause ->
            cause instanceof IOException
                && (answering || CLIENT_GONE.matcher(cause.getClass().getName()).matches()))) {
      brokenOff();
    }
  }
}
