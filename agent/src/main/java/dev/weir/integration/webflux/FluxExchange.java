package dev.weir.integration.webflux;

import dev.weir.exchange.ArrivingBody;
import dev.weir.exchange.Exchange;
import dev.weir.exchange.Exchanges;
import dev.weir.exchange.Serving;
import dev.weir.reflect.NamedMethod;
import dev.weir.reflect.Property;
import dev.weir.reflect.Reactor;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One WebFlux request. It lives in the attributes, which all copies of an exchange share. */
final class FluxExchange extends Exchange {
  private static final String ATTRIBUTE = "dev.weir.exchange";
  private static final NamedMethod SUCCESS = new NamedMethod("success", 1);

  final Reactor monos;
  final Map<String, Object> attributes;
  final Lookups lookups;

  /** As the server made it. */
  final FluxRequest original;

  /** The exchange as the app's filters have changed it so far. */
  Object latest;

  /** False where nothing needed to hear how it ends, when it arrived. */
  volatile boolean heardToEnd = true;

  private final FluxResponse answer;
  private final @Nullable BodyTap tap;
  private @Nullable Object endpoint;
  private boolean awaitsLastPiece;

  private FluxExchange(
      Exchanges all,
      Object exchange,
      Map<String, Object> attributes,
      FluxRequest original,
      FluxResponse answer,
      @Nullable BodyTap tap) {
    super(all, original, answer);
    this.monos = Reactor.monosOf(exchange.getClass());
    this.attributes = attributes;
    this.lookups = new Lookups(monos, this::executor);
    this.original = original;
    this.latest = exchange;
    this.answer = answer;
    this.tap = tap;
  }

  static FluxExchange begin(
      Exchanges all, Object exchange, Map<String, Object> attributes, Arrivals.Arrival arrival) {
    FluxRequest original = FluxRequest.original(exchange, arrival.forwarding);
    FluxExchange call =
        new FluxExchange(
            all, exchange, attributes, original, new FluxResponse(exchange), arrival.tap);
    call.attributes.put(ATTRIBUTE, call);
    return call;
  }

  /** Null for a request that began before Weir did. */
  static @Nullable FluxExchange of(Object exchange) {
    return in(attributesOf(exchange));
  }

  static @Nullable FluxExchange in(Map<String, Object> attributes) {
    Object call = attributes.get(ATTRIBUTE);
    return call instanceof FluxExchange ? (FluxExchange) call : null;
  }

  @SuppressWarnings("unchecked") // The API says so.
  static Map<String, Object> attributesOf(Object exchange) {
    return (Map<String, Object>) Property.entries(exchange, "attributes");
  }

  /** False if it is at this endpoint already, as in the second call after a wait. */
  boolean reaches(Object next, Object exchange) {
    if (next == endpoint) {
      return false;
    }
    endpoint = next;
    if (exchange != latest) {
      latest = exchange;
      FluxRequest changed = original.asChangedIn(exchange);
      see(changed);
      routeAs(changed.verb(), path());
    }
    return true;
  }

  /** The Mono that sends the rejection. It is empty if the client has left. */
  Object rejection() {
    original.keepReading();
    Object sending = answer.sending();
    return sending != null ? sending : monos.make("empty");
  }

  /** Only the first call counts. */
  void awaitLastPiece() {
    if (!awaitsLastPiece && !answer.committed()) {
      awaitsLastPiece = true;
      LastPiece.await(this, latest);
    }
  }

  /** A Mono of this item. The code that its signal runs is in this request, for method rules. */
  Object serving(Object item) {
    Consumer<Object> emit =
        sink -> {
          try (Serving unused = serve()) {
            SUCCESS.call(sink, item);
          }
        };
    return monos.make("create", emit);
  }

  /** It ends before the server hears of it, as a servlet container then reuses the response. */
  Object endingWith(Object work) {
    if (!heardToEnd) {
      return work;
    }
    Consumer<Object> signalled = signal -> end((Throwable) Property.read(signal, "throwable"));
    return monos.apply(
        monos.apply(work, "doOnEach", signalled), "doOnCancel", (Runnable) this::cancelled);
  }

  /** A client that closes its connection after a whole answer can cancel it too. */
  private void cancelled() {
    if (answer.committed()) {
      end(null);
    } else {
      breakOff();
    }
  }

  /** A filter may have left the event loop so that the app can block, and it must not go back. */
  @Override
  protected Executor executor() {
    Object loop = original.eventLoop();
    boolean onLoop = loop != null && Property.isTrue(loop, "inEventLoop");
    return onLoop ? (Executor) Objects.requireNonNull(loop) : monos.threadsLikeThis();
  }

  @Override
  protected void collectBody(ArrivingBody into, Runnable done) {
    CompletableFuture<Boolean> collected = tap == null ? null : tap.collect(into, answer);
    if (collected != null) {
      lookups.await(monos.make("fromFuture", collected), done);
      return;
    }
    if (tap != null) {
      bodyIsTaken();
    }
    done.run();
  }

  @Override
  protected void findUser(Runnable done) {
    lookups.ask(Property.read(latest, "principal"), original.visitor::signIn, done);
  }

  @Override
  protected void findSession(Runnable done) {
    lookups.ask(Property.read(latest, "session"), original.visitor::resume, done);
  }

  /** A reload during a check can give it a place after all, which must be taken back. */
  @Override
  public boolean isOver() {
    return super.isOver() || (!heardToEnd && ending() != null);
  }

  /** An upstream may resolve the dots that WebFlux leaves in a path. */
  @Override
  public boolean pathClimbs() {
    return original.pathClimbs();
  }

  /** Apps log their attributes. */
  @Override
  public String toString() {
    return "Weir's checks";
  }
}
