package dev.weir.integration.jdk;

import com.sun.net.httpserver.HttpServer;
import dev.weir.reflect.Types;
import dev.weir.weave.Weaver;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** The server's private fields that Weir uses. They are the same from Java 8 to 25. */
enum Internal {
  CHAIN_HANDLER("com.sun.net.httpserver.Filter$Chain", "handler"),
  NEXT_CHAIN("sun.net.httpserver.ServerImpl$Exchange$LinkHandler", "nextChain"),
  HTTP_EXCHANGE("sun.net.httpserver.HttpExchangeImpl", "impl"),
  HTTPS_EXCHANGE("sun.net.httpserver.HttpsExchangeImpl", "impl"),
  EVENT_EXCHANGE("sun.net.httpserver.Event", "exchange"),
  SERVER("sun.net.httpserver.ExchangeImpl", "server"),
  CONNECTION("sun.net.httpserver.ExchangeImpl", "connection"),
  SOCKET_OUTPUT("sun.net.httpserver.ExchangeImpl", "ros"),
  HEAD_SENT("sun.net.httpserver.ExchangeImpl", "sentHeaders"),
  APP_OUTPUT("sun.net.httpserver.ExchangeImpl", "uos_orig"),
  ENCODER("sun.net.httpserver.PlaceholderOutputStream", "wrapped"),
  BYTES_LEFT("sun.net.httpserver.FixedLengthOutputStream", "remaining"),
  BODY_CLOSED("sun.net.httpserver.LeftOverInputStream", "closed"),
  EXECUTOR("sun.net.httpserver.ServerImpl", "executor"),
  SELECTOR("sun.net.httpserver.ServerImpl", "selector"),
  EVENTS("sun.net.httpserver.ServerImpl", "events"),
  EVENTS_LOCK("sun.net.httpserver.ServerImpl", "lolock"),
  CONTEXTS("sun.net.httpserver.ServerImpl", "contexts"),
  CONTEXT_LIST("sun.net.httpserver.ContextList", "list");

  @SuppressWarnings("ImmutableEnumChecker") // It does not change once it is opened.
  private final Field field;

  Internal(String type, String name) {
    try {
      field = Class.forName(type, false, HttpServer.class.getClassLoader()).getDeclaredField(name);

    } catch (ReflectiveOperationException unknownJava) {
      throw Types.unchecked(unknownJava);
    }
  }

  /** Call it before any other method. It prints no warning, as the packages are opened first. */
  static void open(Weaver weaver) {
    weaver.open(HttpServer.class, "sun.net.httpserver", "com.sun.net.httpserver");
    for (Internal each : values()) {
      each.field.setAccessible(true);
    }
  }

  /** Closes an exchange's connection, as the server does when a handler throws. */
  static void closeConnection(Object exchange) {
    Object server = SERVER.of(exchange);
    Object connection = CONNECTION.of(exchange);
    try {
      Method close = server.getClass().getDeclaredMethod("closeConnection", connection.getClass());
      close.setAccessible(true);
      close.invoke(server, connection);
    } catch (ReflectiveOperationException unknownJava) {
      throw Types.unchecked(unknownJava);
    }
  }

  boolean isIn(Object owner) {
    return field.getDeclaringClass().isInstance(owner);
  }

  Object of(Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException closed) {
      throw Types.unchecked(closed);
    }
  }

  void set(Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException closed) {
      throw Types.unchecked(closed);
    }
  }
}
