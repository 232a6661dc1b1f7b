package dev.weir.console.server;

import dev.weir.base.Log;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.io.support.BasicHttpServerExpectationDecorator;
import org.apache.hc.core5.http.io.support.BasicHttpServerRequestHandler;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.ResponseContent;
import org.jspecify.annotations.Nullable;

/**
 * One connection, which carries one request. Its deadlines are for the whole request and the whole
 * answer, since a time-out for each read would never end a client that sends a byte now and then.
 */
final class ClientConnection implements Runnable {
  private static final long READ_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long ANSWER_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(16 * 1024).setMaxHeaderCount(64).build();

  private final Socket socket;
  private final Function<Request, Reply> routes;
  private final Log log;
  private volatile long deadline = System.nanoTime() + READ_NANOS;
  private volatile boolean reading = true;
  private @Nullable Reply reply;

  ClientConnection(Socket socket, Function<Request, Reply> routes, Log log) {
    this.socket = socket;
    this.routes = routes;
    this.log = log;
  }

  @Override
  public void run() {
    try (DefaultBHttpServerConnection connection =
        new DefaultBHttpServerConnection("http", LIMITS)) {
      socket.setTcpNoDelay(true);
      connection.bind(socket);
      new Service().handleRequest(connection, HttpCoreContext.create());
    } catch (Throwable e) {
      // The client left, or ran out of time. The routes report their own failures.
      log.debug("console: a connection ended early: " + e.getClass().getName());
    } finally {
      end();
      if (reply != null) {
        reply.end();
      }
    }
  }

  /** Whether the client has yet to finish its request. */
  boolean reading() {
    return reading;
  }

  boolean over() {
    return socket.isClosed() || System.nanoTime() - deadline > 0;
  }

  /** Gives the client its full time for the answer again. */
  void extend() {
    deadline = System.nanoTime() + ANSWER_NANOS;
  }

  void end() {
    try {
      socket.close();
    } catch (IOException e) {
      log.debug(e);
    }
  }

  private void answer(ClassicHttpRequest http, ClassicHttpResponse response, HttpContext context)
      throws IOException {
    try {
      Request request = new Request(http);
      reading = false;
      extend();
      reply = routes.apply(request);
      reply.writeTo(response, this);
    } catch (Refusal refusal) {
      refusal.reply().writeTo(response, this);
    }
  }

  private final class Service extends HttpService {
    Service() {
      super(
          new DefaultHttpProcessor(new ResponseContent()),
          new BasicHttpServerExpectationDecorator(
              new BasicHttpServerRequestHandler(
                  (request, context) -> ClientConnection.this::answer)));
    }

    /** HttpCore's own message quotes the line at fault, which may hold a token. */
    @Override
    protected void handleException(HttpException cause, ClassicHttpResponse response) {
      Reply.error(toStatusCode(cause), "this is not valid HTTP/1.1, or its headers are too large")
          .writeTo(response, ClientConnection.this);
    }
  }
}
