package dev.weir.soak;

import dev.weir.it.harness.Await;
import dev.weir.it.harness.Loopback;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** A client that hangs up after a random time, so that it leaves at every stage of a call. */
final class HangUps implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(200);

  /** The requests that it left before their answers came. */
  final AtomicLong left = new AtomicLong();

  final Queue<Traffic.Fault> faults = new ConcurrentLinkedQueue<>();

  private final Thread client;
  private volatile boolean running = true;

  HangUps(int port, int mostMillis, Supplier<String> paths) {
    client = new Thread(() -> repeat(port, mostMillis, paths));
    client.start();
  }

  @Override
  public void close() {
    running = false;
    Await.until(() -> !client.isAlive(), () -> "A client does not hang up");
  }

  private void repeat(int port, int mostMillis, Supplier<String> paths) {
    while (running) {
      long start = System.currentTimeMillis();
      try {
        URI uri = URI.create("http://" + Loopback.HOST + ":" + port + paths.get());
        int status = statusWithin(uri, 1 + ThreadLocalRandom.current().nextInt(mostMillis));
        if (status != 200 && status != 429) {
          faults.add(new Traffic.Fault(Span.since(start), "status " + status));
        }
      } catch (SocketTimeoutException e) {
        left.incrementAndGet();
      } catch (IOException | RuntimeException e) {
        faults.add(new Traffic.Fault(Span.since(start), e.toString()));
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  private static int statusWithin(URI uri, int millis) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    try {
      connection.setReadTimeout(millis);
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }
}
