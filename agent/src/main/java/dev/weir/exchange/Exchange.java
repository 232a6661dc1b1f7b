package dev.weir.exchange;

import dev.weir.base.Layer;
import dev.weir.http.Handler;
import dev.weir.http.HttpCall;
import dev.weir.http.HttpCheckpoints;
import dev.weir.http.HttpRequest;
import dev.weir.http.HttpResponse;
import dev.weir.http.RequestEnding;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.ValueSource;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request on a server that must not be blocked. The server's integration extends it, and calls
 * {@link #enter}, {@link #atHandler} and {@link #end}. None of those throws, and any thread may end
 * the request at any time.
 *
 * <p>A check answers whether the request may go on; if not, its rejection is written. Where it must
 * wait, it answers null, and {@code later} hears on the {@link #executor}, perhaps before the check
 * has returned.
 */
public abstract class Exchange extends HttpCall {
  private final Exchanges all;
  private final ExchangeBody body;
  private final ExchangeEnd end;
  private boolean userFound;
  private boolean sessionFound;

  protected Exchange(Exchanges all, HttpRequest request, HttpResponse response) {
    super(all.requests, request, response);
    this.all = all;
    this.body = new ExchangeBody(all, request);
    this.end = new ExchangeEnd(all, this, body);
    readBodyFrom(body);
  }

  /** Where the request goes on after a wait. It is asked on the thread of a check, and seldom. */
  protected abstract Executor executor();

  /** Whether a check may block this thread, as on a server that has one for each request. */
  protected boolean waitsOnItsThread() {
    return false;
  }

  /**
   * Gives the body's pieces to {@code into} until it takes no more, and then runs {@code done} on
   * the executor. The app must get the same bytes afterwards. A server with no bodies does nothing.
   */
  protected void collectBody(ArrivingBody into, Runnable done) {
    into.complete();
    done.run();
  }

  /** Looks the user up, where that takes a wait, and then runs {@code done} on the executor. */
  protected void findUser(Runnable done) {
    done.run();
  }

  /** The same for the session, which a rule may read at entry too. */
  protected void findSession(Runnable done) {
    done.run();
  }

  /** Says that the app has begun to read the body, so that it cannot be collected. */
  protected final void bodyIsTaken() {
    all.requests.bodyAlarms.warnOfLateRule();
  }

  /**
   * Whether a request that a check has stopped may go on after all, on a server that would run it
   * though its client has left. Under an enforced rule it may not, as it would run uncounted.
   */
  protected final boolean mayRunWithoutClient() {
    return state() == State.OPEN && !all.needs().isLimited(this);
  }

  /** A {@code param:} is read from the collected form, unless the server has a value of its own. */
  @Override
  public @Nullable String value(ValueSource source) {
    String value = super.value(source);
    return value == null && source.kind == ValueSource.Kind.PARAM
        ? body.parameter(source.name)
        : value;
  }

  public final @Nullable Boolean enter(Consumer<Boolean> later) {
    return new Step(Stage.ENTRY, later).begin();
  }

  public final @Nullable Boolean atHandler(Handler handler, Consumer<Boolean> later) {
    return new Step(reach(handler), later).begin();
  }

  /** Whether a rule waits to hear how it ends. */
  public final boolean awaitsOutcome() {
    RequestEnding ending = ending();
    return ending != null && ending.hasDecision();
  }

  /**
   * Settles its rules just before the last bytes of its answer go out, so that its client's next
   * call finds them settled. {@link #end} must still follow.
   *
   * @param bytes how much of the answer a slow client can still keep in memory
   */
  public final void sendsLastPiece(long bytes) {
    end.beforeLastPiece(bytes);
  }

  /** Ends it with the response as it stands, or with the exception that escaped. */
  public final void end(@Nullable Throwable thrown) {
    end.finish(thrown, false);
  }

  /** Ends it as its client has left. It stays counted, and frees its places. */
  public final void breakOff() {
    end.finish(null, true);
  }

  /** Sends a method rule's response, if its rejection is what the app has thrown. */
  public final boolean answers(Throwable thrown) {
    try {
      if (all.requests.answerMethodRejection(this, thrown, response())) {
        return true;
      }
      RequestEnding ending = ending();
      if (ending != null) {
        ending.handlerThrew(thrown);
      }
    } catch (Throwable failure) {
      all.requests.handlerHealth.callFailed(HttpCheckpoints.UNCHECKED, failure);
    }
    return false;
  }

  /** Lets method rules on this thread read the request, until the result is closed. */
  public final Serving serve() {
    return new Serving(all.requests.servingSlot(), this);
  }

  @Override
  public boolean isOver() {
    return end.hasCome() || super.isOver();
  }

  /** One checkpoint: it fetches what the rules will read, and then has them decide. */
  private final class Step implements Consumer<Boolean> {
    private final Stage stage;
    private final Consumer<Boolean> later;
    private final Layer health;

    Step(Stage stage, Consumer<Boolean> later) {
      this.stage = stage;
      this.later = later;
      this.health = stage == Stage.ENTRY ? all.requests.entryHealth : all.requests.handlerHealth;
    }

    @Nullable Boolean begin() {
      try {
        if (state() != State.OPEN) {
          return state() == State.UNCOUNTED;
        }
        Needs needs = all.needs();
        if (!end.hasCome()
            && !(hasBody(needs) && hasForm(needs) && hasSession(needs) && hasUser(needs))) {
          return null;
        } else if (!end.startsCheck()) {
          return false;
        }
        Supplier<Executor> executor = waitsOnItsThread() ? null : Exchange.this::executor;
        Boolean admitted = all.requests.check(Exchange.this, stage, executor, this);
        health.recovered();
        return admitted == null ? null : (Boolean) (end.endsCheck() && admitted);
      } catch (Throwable failure) {
        health.callFailed(HttpCheckpoints.UNCHECKED, failure);
        return end.endsCheck();
      }
    }

    /** False if it must be waited for. */
    private boolean hasBody(Needs needs) {
      if (body.isWanted()) {
        return true;
      } else if (!needs.body(Exchange.this, stage)) {
        body.passOver(needs.rules);
        return true;
      }
      return has(body.open(Exchange.this));
    }

    private boolean hasForm(Needs needs) {
      return !needs.form(Exchange.this, stage) || has(body.openForm(Exchange.this));
    }

    private boolean has(@Nullable ArrivingBody arriving) {
      if (arriving == null) {
        return true;
      }
      Fetch fetch = new Fetch(this::again);
      collectBody(arriving, fetch);
      return fetch.isDone();
    }

    private boolean hasSession(Needs needs) {
      if (sessionFound || !needs.session(Exchange.this, stage)) {
        return true;
      }
      sessionFound = true;
      Fetch fetch = new Fetch(this::again);
      findSession(fetch);
      return fetch.isDone();
    }

    private boolean hasUser(Needs needs) {
      if (userFound || !needs.user(Exchange.this, stage)) {
        return true;
      }
      userFound = true;
      Fetch fetch = new Fetch(this::again);
      findUser(fetch);
      return fetch.isDone();
    }

    private void again() {
      Boolean admitted = begin();
      if (admitted != null) {
        later.accept(admitted);
      }
    }

    @Override
    public void accept(Boolean admitted) {
      later.accept(end.endsCheck() && admitted);
    }
  }
}
