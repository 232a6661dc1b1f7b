package dev.weir.fixture.jdk.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Authenticator;
import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpPrincipal;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.fixture.desk.Desk;
import dev.weir.fixture.desk.Linger;
import dev.weir.fixture.site.SmsGateway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Scanner;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/**
 * The conformance fixture on the JDK's server. Without -Dpool, it has only the dispatcher thread.
 */
public final class JdkShop {
  private static final Desk DESK = new Desk();
  private static final ScheduledExecutorService BACKGROUND = Executors.newScheduledThreadPool(4);

  private JdkShop() {}

  public static void main(String[] args) throws IOException, GeneralSecurityException {
    InetSocketAddress address = new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0]));
    HttpServer server =
        Boolean.getBoolean("https") ? secure(address) : HttpServer.create(address, 500);
    for (HttpContext context :
        Arrays.asList(
            server.createContext("/", exchange -> send(exchange, 200, "page")),
            server.createContext("/report", new ReportHandler()),
            server.createContext("/do/", JdkShop::act),
            server.createContext("/do/echo", exchange -> BACKGROUND.execute(() -> echo(exchange))),
            server.createContext("/do/stream", JdkShop::stream),
            server.createContext(
                "/thread", exchange -> send(exchange, 200, "" + Thread.currentThread())),
            server.createContext("/closing", JdkShop::closeInAnyCase),
            server.createContext("/stream-only", JdkShop::closeOnlyTheStream))) {
      context.getFilters().add(new SiteFilter());
      context.setAuthenticator(new HeaderAuthenticator());
    }
    server
        .createContext("/tidy", exchange -> send(exchange, 200, "tidy"))
        .getFilters()
        .add(new ClosingFilter());
    if (Boolean.getBoolean("pool")) {
      server.setExecutor(Executors.newFixedThreadPool(64));
    }
    server.start();
  }

  private static HttpServer secure(InetSocketAddress address)
      throws IOException, GeneralSecurityException {
    HttpsServer server = HttpsServer.create(address, 500);
    server.setHttpsConfigurator(new HttpsConfigurator(SSLContext.getDefault()));
    return server;
  }

  private static void closeInAnyCase(HttpExchange exchange) {
    try {
      send(exchange, 200, "" + new SmsGateway().send());
    } finally {
      exchange.close();
    }
  }

  private static void closeOnlyTheStream(HttpExchange exchange) throws IOException {
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().close();
  }

  private static void act(HttpExchange exchange) {
    String action = exchange.getRequestURI().getPath().substring("/do/".length());
    DESK.act(action, name -> parameter(exchange, name))
        .thenAccept(
            answer -> {
              answer.headers.forEach(exchange.getResponseHeaders()::set);
              send(exchange, answer.status, answer.body);
            });
  }

  private static void echo(HttpExchange exchange) {
    try (Scanner body = new Scanner(exchange.getRequestBody(), "UTF-8")) {
      send(exchange, 200, body.useDelimiter("\\A").next());
    }
  }

  private static void stream(HttpExchange exchange) throws IOException {
    exchange.sendResponseHeaders(200, 0);
    tick(exchange, Integer.parseInt(parameter(exchange, "ticks")));
  }

  private static void tick(HttpExchange exchange, int left) {
    try {
      exchange.getResponseBody().write("tick\n".getBytes(UTF_8));
      exchange.getResponseBody().flush();
      if (left > 1) {
        BACKGROUND.schedule(() -> tick(exchange, left - 1), 20, TimeUnit.MILLISECONDS);
      } else {
        exchange.close();
      }
    } catch (IOException clientLeft) {
      exchange.close();
    }
  }

  private static String parameter(HttpExchange exchange, String name) {
    return exchange.getRequestURI().getQuery().replaceFirst(".*\\b" + name + "=([^&]*).*", "$1");
  }

  static void send(HttpExchange exchange, int status, String text) {
    byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
    try {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body);
      }
      if (exchange.getRequestHeaders().containsKey("X-Linger")) {
        if (body.length > 0) {
          exchange.getResponseBody().flush();
        }
        Linger.here();
      }
    } catch (IOException clientLeft) {
      throw new UncheckedIOException(clientLeft);
    } finally {
      exchange.close();
    }
  }

  private static final class SiteFilter extends Filter {
    @Override
    public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
      String origin = exchange.getRequestHeaders().getFirst("Origin");
      if (origin != null) {
        exchange.getResponseHeaders().set("Access-Control-Allow-Origin", origin);
      }
      if (exchange.getRequestMethod().equals("OPTIONS")) {
        send(exchange, 204, "");
      } else if (exchange.getRequestURI().getPath().equals("/filter-login")) {
        send(exchange, 200, "answered by the filter");
      } else {
        try {
          chain.doFilter(exchange);
        } catch (RuntimeException e) {
          // The server itself would only close the connection.
          send(exchange, 500, "");
        }
      }
    }

    @Override
    public String description() {
      return "CORS, a login and an error page";
    }
  }

  private static final class ClosingFilter extends Filter {
    @Override
    public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
      try {
        chain.doFilter(exchange);
      } finally {
        exchange.close();
      }
    }

    @Override
    public String description() {
      return "Closes each exchange";
    }
  }

  private static final class HeaderAuthenticator extends Authenticator {
    @Override
    public Result authenticate(HttpExchange exchange) {
      String user = exchange.getRequestHeaders().getFirst("X-User");
      return new Success(user == null ? null : new HttpPrincipal(user, "shop"));
    }
  }
}
