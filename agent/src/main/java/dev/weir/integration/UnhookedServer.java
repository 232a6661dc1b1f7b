package dev.weir.integration;

import org.jspecify.annotations.Nullable;

/** Servers that Weir cannot hook, each told by a class that loads only when the server is made. */
enum UnhookedServer {
  WEBFLUX(
      "Spring WebFlux",
      "server/reactive/ReactorHttpHandlerAdapter",
      "server/reactive/UndertowHttpHandlerAdapter",
      "server/reactive/JettyCoreHttpHandlerAdapter"),
  VERTX("Vert.x", "vertx/core/http/impl/HttpServerImpl"),
  GRPC("gRPC", "grpc/internal/ServerImpl"),
  JDK("the JDK's HttpServer", "sun/net/httpserver/ServerImpl");

  private static final UnhookedServer[] ALL = values();

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // Never changed.
  private final String[] nameEnds;

  UnhookedServer(String title, String... nameEnds) {
    this.title = title;
    this.nameEnds = nameEnds;
  }

  static @Nullable UnhookedServer of(String internalName) {
    for (UnhookedServer server : ALL) {
      for (String nameEnd : server.nameEnds) {
        if (internalName.endsWith(nameEnd)) {
          return server;
        }
      }
    }
    return null;
  }

  String title() {
    return title;
  }
}
