package dev.weir.fixture.vertx;

import dev.weir.fixture.desk.Desk;
import dev.weir.fixture.desk.Linger;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.User;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.TimeUnit;

/** The conformance fixture, on Vert.x Web 4.0 to 5. */
public final class VertxShop {
  static final Desk DESK = new Desk();

  private VertxShop() {}

  public static void main(String[] args) {
    Vertx vertx =
        Vertx.vertx(
            new VertxOptions()
                .setMaxEventLoopExecuteTime(TimeUnit.SECONDS.toNanos(3))
                .setBlockedThreadCheckInterval(250));
    Router router = Router.router(vertx);
    router.route().handler(VertxShop::filter);
    router.route("/report").handler(routing -> routing.end("report"));
    router.route("/do/stream").handler(VertxShop::stream);
    router.route("/do/echo").handler(VertxShop::echo);
    router.route("/do/:action").handler(routing -> act(routing, routing.pathParam("action")));
    OwnRoutes.addTo(router, vertx);
    router.route().handler(routing -> routing.end("page"));
    router.route().failureHandler(VertxShop::failed);
    vertx
        .createHttpServer(new HttpServerOptions().setAcceptBacklog(500))
        .requestHandler(router)
        .listen(Integer.parseInt(args[0]), "127.0.0.1");
  }

  private static void filter(RoutingContext routing) {
    String origin = routing.request().getHeader("Origin");
    String user = routing.request().getHeader("X-User");
    String tenant = routing.request().getHeader("X-Tenant");
    if (origin != null) {
      routing.response().putHeader("Access-Control-Allow-Origin", origin);
    }
    if (user != null) {
      signIn(routing, User.create(new JsonObject().put("username", user)));
    }
    if (tenant != null) {
      routing.put("tenant", tenant);
    }
    if (routing.request().method().equals(HttpMethod.OPTIONS)) {
      routing.response().setStatusCode(204).end();
    } else if (routing.request().path().equals("/filter-login")) {
      routing.end("answered by the filter");
    } else if (routing.request().getHeader("X-Linger") != null) {
      routing.addBodyEndHandler(sent -> Linger.here());
      // While it reads a request, Vert.x keeps the answer back.
      routing.vertx().setTimer(1, timer -> routing.next());
    } else {
      routing.next();
    }
  }

  /** Vert.x 5 keeps the user in an object of its own. */
  private static void signIn(RoutingContext routing, User user) {
    try {
      Object holder;
      try {
        holder = routing.getClass().getMethod("userContext").invoke(routing);
      } catch (NoSuchMethodException older) {
        holder = routing;
      }
      holder.getClass().getMethod("setUser", User.class).invoke(holder, user);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static void act(RoutingContext routing, String action) {
    Future.fromCompletionStage(
            DESK.act(action, routing.request()::getParam), routing.vertx().getOrCreateContext())
        .onSuccess(
            answer -> {
              if (!routing.response().closed()) {
                answer.headers.forEach(routing.response()::putHeader);
                routing.response().setStatusCode(answer.status).end(answer.body);
              }
            });
  }

  static void echo(RoutingContext routing) {
    routing.request().bodyHandler(routing::end);
  }

  private static void stream(RoutingContext routing) {
    routing.response().setChunked(true);
    tick(routing, Integer.parseInt(routing.request().getParam("ticks")));
  }

  private static void tick(RoutingContext routing, int left) {
    if (routing.response().closed()) {
      return;
    }
    routing.response().write("tick\n");
    if (left > 1) {
      routing.vertx().setTimer(20, timer -> tick(routing, left - 1));
    } else {
      routing.end();
    }
  }

  private static void failed(RoutingContext routing) {
    int status = routing.statusCode();
    routing.response().setStatusCode(status < 0 ? 500 : status).end("the app's error page");
  }
}
