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

  private static final NamedMethod BEFORE_COMMIT = new NamedMethod("beforeCommit", 1);
  private static final NamedMethod WRITE = NamedMethod.declared(WRITING, 1);

  private final FluxExchange call;
  private boolean watched;

  private long bytesLeft;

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

  /** The hook's answer, once a response is committed and is about to be given its body. */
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
    if (watched || !call.awaitsOutcome()) {
      return null;
    }
    watched = true;
    boolean onePiece = call.monos.includes(body);
    bytesLeft = announcedLength(response);
    if (bytesLeft == 0) {
      call.sendsLastPiece(0);
    }
    if (bytesLeft <= 0 && !onePiece) {
      // With no length, the server ends the answer only after the request has ended.
      return null;
    }
    Reactor kind = onePiece ? call.monos : call.monos.fluxes();
    Object heard = kind.apply(kind.make("from", body), "doOnNext", (Consumer<Object>) this::count);
    return Optional.of(WRITE.get(response, heard));
  }

  /** Negative if there is none. */
  private static long announcedLength(Object response) {
    Object length = Property.followAfter(response, ".headers.contentLength");
    return length == null ? -1 : (Long) length;
  }

  private void count(Object buffer) {
    Object size = Property.read(buffer, "readableByteCount");
    int bytes = size == null ? 0 : (Integer) size;
    bytesLeft -= bytes;
    if (bytesLeft <= 0) {
      call.sendsLastPiece(bytes);
    }
  }
}
