import io.vertx.core.Vertx;

/** Serves through Vert.x. */
public class VertxServer {
  public static void main(String[] args) {
    Vertx.vertx()
        .createHttpServer()
        .requestHandler(request -> request.response().end())
        .listen(Integer.parseInt(args[0]), "127.0.0.1");
  }
}
