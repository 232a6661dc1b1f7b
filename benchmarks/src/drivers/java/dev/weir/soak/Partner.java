package dev.weir.soak;

import static java.util.stream.Collectors.toMap;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.it.harness.Loopback;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** The service that WebFlux calls. It notes every call, and says stop every few seconds. */
final class Partner implements AutoCloseable {
  static final long HOLD_MILLIS = 1_000;
  private static final long MILLIS_BETWEEN_STOPS = 5_000;

  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private long nextStop;

  /**
   * @param asked when the soak's client began the request that led to this call
   * @param running from the call's arrival until just before its answer
   * @param patient whether that client stays for the answer
   */
  record Call(
      String route, String client, long asked, Span running, boolean patient, boolean toldToStop) {
    /** Each of Weir's decisions about the call lies within this. */
    Span whole() {
      return new Span(asked, running.end());
    }
  }

  Partner() throws IOException {
    // Or the body of an answer waits 40 ms for the acknowledgement of its head.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(Loopback.HOST, 0), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  /** The query of a call that begins now, and that the partner is to work on for so long. */
  static String query(long millis, boolean patient) {
    return "?asked=%d&millis=%d&patient=%b".formatted(System.currentTimeMillis(), millis, patient);
  }

  String url() {
    return "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
  }

  /** The calls that it has answered, in the order in which they came. */
  List<Call> calls(Route route) {
    return calls.stream()
        .filter(call -> call.route().equals(route.id()))
        .sorted(Comparator.comparingLong(call -> call.running().start()))
        .toList();
  }

  private void serve(HttpExchange exchange) throws IOException {
    long arrival = System.currentTimeMillis();
    String route = exchange.getRequestURI().getPath().substring(1);
    Map<String, String> query =
        Stream.of(exchange.getRequestURI().getQuery().split("&"))
            .map(pair -> pair.split("="))
            .collect(toMap(pair -> pair[0], pair -> pair[1]));
    boolean patient = Boolean.parseBoolean(query.get("patient"));
    try (exchange) {
      Thread.sleep(Long.parseLong(query.get("millis")));
      // Weir never sees the answer to a call that was cancelled.
      boolean stop = patient && route.equals(Route.PARTNER.id()) && isTimeToStop();
      long asked = Long.parseLong(query.get("asked"));
      calls.add(new Call(route, query.get("client"), asked, Span.since(arrival), patient, stop));
      if (stop) {
        exchange.getResponseHeaders().set("Retry-After", "" + HOLD_MILLIS / 1000);
      }
      exchange.sendResponseHeaders(stop ? 429 : 200, 1);
      exchange.getResponseBody().write('.');
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized boolean isTimeToStop() {
    long now = System.currentTimeMillis();
    if (now < nextStop) {
      return false;
    }
    nextStop = now + MILLIS_BETWEEN_STOPS;
    return true;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }
}
