package dev.weir.http;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.body.BodyBudget;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.engine.Resume;
import dev.weir.inventory.EndpointNamer;
import dev.weir.inventory.Latency;
import dev.weir.inventory.LocalInventory;
import dev.weir.inventory.Traffic;
import dev.weir.overload.Ticket;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.Identity;
import dev.weir.token.Tokens;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every server does at a request's entry and handler: it has the engine decide, and then tells
 * the client what is left, or rejects it. The server's integration says when.
 */
public final class HttpCheckpoints {
  /** What a checkpoint's failure means, in the words that start its alarm. */
  public static final String UNCHECKED = "requests pass unchecked";

  public final Layer entryHealth;
  public final Layer handlerHealth;
  public final Layer outcomeHealth;
  public final Tokens tokens;

  /** One for all the servers in this JVM. */
  public final BodyBudget bodyBudget = BodyBudget.ofHeap();

  public final BodyAlarms bodyAlarms;

  final ClientAddresses addresses;

  private final Engine engine;
  private final Health health;
  private final EndpointNamer names;
  private final MethodRejections rejections = new MethodRejections();
  private volatile @Nullable Traffic traffic;

  @SuppressWarnings("ThreadLocalUsage") // A restarted Weir must not see its forerunner's requests.
  private final ThreadLocal<@Nullable Object[]> serving =
      ThreadLocal.withInitial(() -> new Object[1]);

  public HttpCheckpoints(Engine engine, Health health) {
    this.engine = engine;
    this.health = health;
    this.tokens = new Tokens(Clock.SYSTEM, health);
    this.bodyAlarms = new BodyAlarms(bodyBudget, health);
    this.names = new EndpointNamer(health);
    this.addresses = new ClientAddresses(health);
    this.entryHealth = health.layer("entry checkpoint");
    this.handlerHealth = health.layer("handler checkpoint");
    this.outcomeHealth = health.layer("request outcomes");
  }

  /**
   * Checks a request without blocking, and acts on the decision.
   *
   * @param executor is asked for on this thread, and only if the check must wait. Without one, the
   *     check blocks after all
   * @return whether the request may go on; or null if the check must wait, in which case {@code
   *     later} hears that on the executor, and the call must be left alone until then
   */
  public @Nullable Boolean check(
      HttpCall call, Stage stage, @Nullable Supplier<Executor> executor, Consumer<Boolean> later) {
    if (call.state() != HttpCall.State.OPEN) {
      return call.state() == HttpCall.State.UNCOUNTED;
    }
    Consumer<Decision> resumed =
        decision -> {
          boolean admitted = true;
          try {
            admitted = enforce(call, stage, decision, call.response());
          } catch (Throwable failure) {
            // The response of a client that has left meanwhile may take nothing more.
            if (!call.isOver()) {
              (stage == Stage.ENTRY ? entryHealth : handlerHealth).callFailed(UNCHECKED, failure);
            }
          } finally {
            later.accept(admitted);
          }
        };
    Resume resume = executor == null ? null : Resume.onDemand(executor, resumed);
    Decision decision = engine.check(call, stage, null, resume);
    return decision == null ? null : enforce(call, stage, decision, call.response());
  }

  /**
   * Acts on the engine's decision, and answers whether the request may go on. If not, its rejection
   * is written. If this throws, the request must be let through.
   */
  public boolean enforce(HttpCall call, Stage stage, Decision decision, HttpResponse response) {
    if (decision.needsOutcome()) {
      call.followEnding().completeAtEnd(decision);
    }
    Ticket ticket = call.ticket();
    if (ticket != null) {
      call.followEnding().endWithIt(ticket);
    }
    if (decision.rejected()) {
      reject(call, decision, response);
      return false;
    }
    call.sendRateHeaders(decision, response);
    Traffic timed = traffic;
    Handler handler = call.handler();
    if (timed != null && handler != null && stage != Stage.ENTRY) {
      Latency latency = timed.of(handler.kind, handler.className, handler.method);
      if (latency != null) {
        call.followEnding().time(latency);
      }
    }
    return true;
  }

  private void reject(HttpCall call, Decision decision, HttpResponse response) {
    try {
      call.sendRejection(decision, response);
    } catch (Throwable failure) {
      // The decision stands, so a later checkpoint would reject the request all over again.
      call.leaveUncounted();
      if (!response.committed()) {
        throw failure;
      }
      entryHealth.callFailed("a rejection was cut short", failure);
    }
    call.rejected();
  }

  /**
   * Where this thread keeps the call that it is serving, for method rules to read its keys. It is
   * an array of one, so that it can be emptied without a call that might fail.
   */
  public @Nullable Object[] servingSlot() {
    return serving.get();
  }

  /** The request that this thread is serving, if any. */
  public @Nullable HttpCall currentCall() {
    return (HttpCall) serving.get()[0];
  }

  /**
   * Announces the exception that a rejected method is about to throw, on any thread. Unless the
   * application catches it, the client gets the response for {@code decision}.
   */
  public void methodRejected(Decision decision, RuntimeException exception) {
    rejections.add(exception, decision);
  }

  /** Whether a rejected method has thrown this exception, or one of its causes. */
  public boolean isMethodRejection(Throwable thrown) {
    return rejections.behind(thrown) != null;
  }

  /**
   * Sends a method rule's response, if its rejection is what was thrown. Half an answer that is
   * already sent cannot be replaced, and only the exception makes the server break it off.
   */
  public boolean answerMethodRejection(HttpCall call, Throwable thrown, HttpResponse response) {
    Decision decision = rejections.behind(thrown);
    if (decision == null || response.committed()) {
      return false;
    }
    RequestEnding ending = call.ending();
    if (ending != null) {
      ending.methodRejected();
    }
    call.sendRejection(decision, response);
    call.rejected();
    return true;
  }

  public boolean timesEndpoints() {
    return traffic != null;
  }

  /** Starts an inventory. If it is timed, it gets the calls of every endpoint from now on. */
  public LocalInventory startInventory(boolean timed) {
    LocalInventory inventory = new LocalInventory(engine::snapshot, names, timed, health);
    traffic = inventory.traffic;
    return inventory;
  }

  /** Ends the alarms whose cause a reload has removed. Call from one thread only. */
  public void review() {
    Snapshot rules = engine.snapshot();
    names.review(rules);
    tokens.review(rules);
    addresses.review(rules.identity());
    if (rules.rules().stream().noneMatch(rule -> rule.needsOutcome && !rule.outbound)) {
      outcomeHealth.recovered();
    }
  }

  String nameOf(Handler handler) {
    return names.name(engine.snapshot(), handler.className, handler.method);
  }

  Identity identity() {
    return engine.snapshot().identity();
  }
}
