package dev.weir.http;

import dev.weir.base.Layer;
import dev.weir.engine.Decision;
import dev.weir.inventory.Latency;
import dev.weir.overload.Ticket;
import dev.weir.rule.Outcome;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request's end, on any thread: its decision gets its outcome, and its endpoint its time. */
public final class RequestEnding {
  private final HttpCall call;
  private final HttpResponse response;
  private final Layer health;
  private final AtomicBoolean ended = new AtomicBoolean();
  private final AtomicReference<@Nullable Latency> timing = new AtomicReference<>();
  private long timedFrom;

  /** The methods inside the request whose rules test its outcome. Null until there is one. */
  private volatile @Nullable Queue<Consumer<Outcome>> listeners;

  private volatile @Nullable Decision decision;
  private volatile @Nullable Ticket ticket;
  private volatile boolean brokenOff;
  private volatile @Nullable Throwable thrownByHandler;

  RequestEnding(HttpCall call, HttpResponse response, Layer health) {
    this.call = call;
    this.response = response;
    this.health = health;
  }

  void completeAtEnd(Decision waiting) {
    if (decision == null) {
      // Until now the request was only timed, and what it met then is no outcome of this rule's.
      ended.set(false);
      brokenOff = false;
      thrownByHandler = null;
    }
    decision = waiting;
  }

  /** False if the request has ended already. Call it on the request's thread. */
  boolean onEnd(Consumer<Outcome> listener) {
    if (ended.get()) {
      return false;
    }
    Queue<Consumer<Outcome>> waiting = listeners;
    waiting = waiting != null ? waiting : new ConcurrentLinkedQueue<>();
    listeners = waiting;
    return waiting.add(listener);
  }

  void endWithIt(Ticket latest) {
    ticket = latest;
  }

  /** Notes that the request goes on, but has given its thread back to the server. */
  public void leftThread() {
    Ticket open = ticket;
    if (open != null) {
      open.leaveThread();
    }
  }

  /** Whether a rule awaits the outcome. If not, the request is only timed. */
  public boolean hasDecision() {
    return decision != null || listeners != null;
  }

  /** Times the endpoint just reached, and stops timing any other that forwarded to it. */
  void time(Latency latency) {
    if (timing.get() != latency) {
      stopTiming();
      timedFrom = System.nanoTime();
      timing.set(latency);
    }
  }

  /** Notes an exception that a framework is about to turn into an answer. */
  public void handlerThrew(Throwable thrown) {
    thrownByHandler = thrown;
    if (response.meansClientLeft(thrown)) {
      brokenOff();
    }
  }

  /** Notes a time-out or disconnect, after which the status says nothing of what the app did. */
  public void brokenOff() {
    brokenOff = true;
  }

  /** Ends the request. Only the first call counts, as the response may then serve another. */
  public void end(@Nullable Throwable escaping) {
    try {
      Ticket open = ticket;
      if (open != null) {
        if (brokenOff && !ended.get() && !response.committed()) {
          open.noteClientLeft();
        }
        open.end();
      }
      stopTiming();
    } finally {
      if (!ended.getAndSet(true) && hasDecision()) {
        settle(escaping);
      }
    }
  }

  /** Settles its rules by the answer as it stands. It is still timed until it ends. */
  public void answered() {
    if (!ended.get() && hasDecision()) {
      settle(null);
    }
  }

  /** Settles its rules before Weir answers for a rejected method. */
  void methodRejected() {
    complete(Outcome.REJECTED);
  }

  boolean hasEnded() {
    return ended.get();
  }

  /** Ends, for every rule, a request that Weir itself has answered. */
  void rejected() {
    ended.set(true);
    complete(Outcome.REJECTED);
    Ticket open = ticket;
    if (open != null) {
      open.drop();
    }
  }

  private void settle(@Nullable Throwable escaping) {
    Outcome outcome = Outcome.UNKNOWN;
    try {
      outcome = read(escaping);
      health.recovered();
    } catch (Throwable failure) {
      health.callFailed("cannot read how a request ended, so it stays counted", failure);
    } finally {
      complete(outcome);
    }
  }

  private void complete(Outcome outcome) {
    Decision waiting = decision;
    if (waiting != null) {
      waiting.complete(outcome);
    }
    Queue<Consumer<Outcome>> inside = listeners;
    Consumer<Outcome> next = inside == null ? null : inside.poll();
    for (; inside != null && next != null; next = inside.poll()) {
      next.accept(call.hasRejectionInside() ? outcome.hidingRejection() : outcome);
    }
  }

  private Outcome read(@Nullable Throwable escaping) {
    if (brokenOff || (escaping != null && response.meansClientLeft(escaping))) {
      return Outcome.UNKNOWN;
    }
    if (escaping != null) {
      return Outcome.response(500, null, escaping);
    }
    return Outcome.response(response.status(), response.header("Location"), thrownByHandler);
  }

  private void stopTiming() {
    Latency latency = timing.getAndSet(null);
    if (latency != null) {
      latency.record(System.nanoTime() - timedFrom);
    }
  }
}
