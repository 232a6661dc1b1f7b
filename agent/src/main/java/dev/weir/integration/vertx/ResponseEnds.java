package dev.weir.integration.vertx;

import dev.weir.reflect.Property;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Hears when responses end. A response has only one {@code endHandler}, so Weir's takes that place
 * and calls the app's, whichever was set first.
 */
final class ResponseEnds {
  private static final int SWITCHING_PROTOCOLS = 101;
  private static final VertxMethod END_HANDLER = new VertxMethod("endHandler", "Handler");
  private static final VertxMethod HANDLE = new VertxMethod("handle", "Object");
  private static final List<String> CONNECTION_OPEN =
      Arrays.asList("connection", "channel", "open");

  private static final List<String> WEB_SOCKET = Arrays.asList("connection", "webSocket");

  private final Set<VertxExchange> open = ConcurrentHashMap.newKeySet();

  void watch(VertxExchange exchange) {
    Object response = exchange.response.own;
    open.add(exchange);
    try {
      Listener listener = new Listener(exchange, Property.read(response, "endHandler"));
      if (!exchange.response.isComplete()) {
        END_HANDLER.call(response, VertxObjects.handler(response, listener));
      }
    } catch (IllegalStateException ignored) {
      // Another thread has just ended it, which is seen below.
    }
    if (exchange.response.isComplete() || exchange.response.isClosed()) {
      ended(exchange, exchange.response.isComplete());
    }
  }

  /** The hook on a response's {@code endHandler(handler)}. */
  @Nullable Object settingEndHandler(Object response, @Nullable Object handler) {
    Listener listener = listenerOf(response);
    if (listener == null) {
      return null;
    }
    listener.ofApp = handler;
    return Optional.of(response);
  }

  /** The hook on a response's {@code end}, which calls the handler only after it has written. */
  @Nullable Object ending(Object response) {
    Listener listener = listenerOf(response);
    if (listener != null) {
      listener.ending = true;
      if (listener.exchange.response.committed()) {
        listener.exchange.sendsLastPiece();
      }
    }
    return null;
  }

  /** The hook on the making of a response's head, in which the app may still change it. */
  @Nullable BiConsumer<@Nullable Object, @Nullable Object> preparingHead(Object response) {
    Listener listener = listenerOf(response);
    if (listener == null || !listener.ending) {
      return null;
    }
    return (returned, thrown) -> {
      if (thrown == null) {
        listener.exchange.sendsLastPiece();
      }
    };
  }

  /** The hook on a response's closing, at which Vert.x 5 does not call the {@code endHandler}. */
  @Nullable Object closing(Object response) {
    Listener listener = listenerOf(response);
    if (listener != null) {
      ended(listener.exchange, listener.exchange.response.isComplete());
    }
    return null;
  }

  private @Nullable Listener listenerOf(Object response) {
    Runnable task = VertxObjects.taskOf(Property.read(response, "endHandler"));
    return task instanceof Listener && open.contains(((Listener) task).exchange)
        ? (Listener) task
        : null;
  }

  /** Ends the requests that call no handler, as one that has become a WebSocket does not. */
  void sweep() {
    for (VertxExchange exchange : open) {
      VertxResponse response = exchange.response;
      if (response.isComplete() || isUpgraded(exchange)) {
        ended(exchange, true);
      } else if (response.isClosed()
          || Boolean.FALSE.equals(Property.follow(exchange.request.own, CONNECTION_OPEN))) {
        ended(exchange, false);
      }
    }
  }

  /** Vert.x 4.0 leaves the response's status as it was. */
  private static boolean isUpgraded(VertxExchange exchange) {
    return exchange.response.status() == SWITCHING_PROTOCOLS
        || Property.follow(exchange.request.own, WEB_SOCKET) != null;
  }

  private void ended(VertxExchange exchange, boolean complete) {
    if (open.remove(exchange)) {
      exchange.responseEnded(complete);
    }
  }

  private final class Listener implements Runnable {
    final VertxExchange exchange;
    volatile @Nullable Object ofApp;
    volatile boolean ending;

    Listener(VertxExchange exchange, @Nullable Object ofApp) {
      this.exchange = exchange;
      this.ofApp = ofApp;
    }

    @Override
    public void run() {
      try {
        ended(exchange, exchange.response.isComplete());
      } finally {
        Object next = ofApp;
        if (next != null) {
          HANDLE.call(next, null);
        }
      }
    }
  }
}
