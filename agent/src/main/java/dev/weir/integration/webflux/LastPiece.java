package dev.weir.integration.webflux;

import dev.weir.reflect.NamedMethod;
import dev.weir.reflect.Property;
import dev.weir.reflect.Reactor;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells a request when the last piece of its answer is about to go to the server. */
final class LastPiece implements Supplier<Object> {
  static final String WRITING = "writeWithInternal";

  private static final int NO_CONTENT = 204;
  private static final int NOT_MODIFIED = 304;
  private static final long UNKNOWN = -1;
  private static final NamedMethod BEFORE_COMMIT = new NamedMethod("beforeCommit", 1);
  private static final NamedMethod WRITE = NamedMethod.declared(WRITING, 1);

  private final FluxExchange call;
  private boolean callingAgain;
  private boolean onePiece;
  private long length = UNKNOWN;

  /** The bytes that the server has been given so far. */
  private long given;

  private LastPiece(FluxExchange call) {
    this.call = call;
  }

  /** A response does not know its exchange, so this waits among the response's commit actions. */
  static void await(FluxExchange call, Object exchange) {
    BEFORE_COMMIT.call(Property.require(exchange, "response"), new LastPiece(call));
  }

  /** As a commit action, it does nothing. */
  @Override
  public Object get() {
    return call.monos.make("empty");
  }

  /**
   * The hook's answer, as a response is given its body. Its commit actions may not have run yet.
   */
  static @Nullable Object writing(Object response, Object body) {
    for (Object action : Property.items(response, "commitActions")) {
      if (action instanceof LastPiece) {
        return ((LastPiece) action).watch(response, body);
      }
    }
    return null;
  }

  /** It calls the hooked method again, with a body that it listens to. */
  private @Nullable Object watch(Object response, Object body) {
    if (callingAgain || !call.awaitsOutcome() || !WRITE.isIn(response)) {
      return null;
    }
    // On Tomcat the commit takes it out of the headers.
    length = UNKNOWN;
    noteLength();
    onePiece = call.monos.includes(body);
    Reactor kind = onePiece ? call.monos : call.monos.fluxes();
    Object heard = kind.apply(kind.make("from", body), "doOnNext", (Consumer<Object>) this::count);
    Object write;
    try {
      callingAgain = true;
      write = WRITE.get(response, heard);
    } catch (Throwable thrownByTheServer) {
      return Optional.of(thrownByTheServer);
    } finally {
      callingAgain = false;
    }
    Supplier<Object> afterCommit =
        () -> {
          committed();
          return write;
        };
    return Optional.of(call.monos.make("defer", afterCommit));
  }

  /** Until now the app's commit actions could change the status and the headers, or fail. */
  private void committed() {
    int status = call.response().status();
    if (status == NO_CONTENT || status == NOT_MODIFIED) {
      length = 0;
    } else {
      noteLength();
    }
    if (length == 0) {
      call.sendsLastPiece(0);
    }
  }

  private void noteLength() {
    try {
      String announced = call.response().header("Content-Length");
      length = announced == null ? length : Long.parseLong(announced);
    } catch (RuntimeException unreadable) {
      length = UNKNOWN;
    }
  }

  private void count(Object buffer) {
    if (length < 0 && !onePiece) {
      // With no length, the server ends the answer only after the request has ended.
      return;
    }
    Object size = Property.read(buffer, "readableByteCount");
    given += size == null ? 0 : (Integer) size;
    if (given >= length) {
      // Reactor Netty takes 128 pieces ahead, so the earlier ones may not have gone out either.
      call.sendsLastPiece(given);
    }
  }
}
