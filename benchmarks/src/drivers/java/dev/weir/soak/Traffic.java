package dev.weir.soak;

import dev.weir.it.harness.Await;
import dev.weir.it.harness.Connection;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Clients that send requests over kept connections, and note when each was under way. */
final class Traffic implements AutoCloseable {
  /** Admitted with rate headers, so a store counted them. */
  final Queue<Span> counted = new ConcurrentLinkedQueue<>();

  /** Admitted with none. */
  final Queue<Span> uncounted = new ConcurrentLinkedQueue<>();

  /** Refused by overload protection. */
  final Queue<Span> turnedAway = new ConcurrentLinkedQueue<>();

  final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
  final AtomicLong rejected = new AtomicLong();
  final AtomicLong sent = new AtomicLong();

  private final List<Thread> clients;
  private volatile boolean running = true;

  /** An answer that is neither 200 nor a refusal of Weir's, or the lack of one. */
  record Fault(Span span, String what) {}

  /** {@code requests} makes a request from its serial number. */
  Traffic(int port, int connections, Duration pause, LongFunction<Request> requests) {
    clients =
        Stream.generate(() -> new Thread(() -> repeat(port, pause, requests)))
            .limit(connections)
            .toList();
    clients.forEach(Thread::start);
  }

  /** Whether a store has counted the call that got this answer. */
  static boolean wasCounted(Response response) {
    return !response.header("X-RateLimit-Limit").isEmpty();
  }

  @Override
  public void close() {
    running = false;
    Await.until(() -> clients.stream().noneMatch(Thread::isAlive), () -> "A request hangs");
  }

  private void repeat(int port, Duration pause, LongFunction<Request> requests) {
    while (running) {
      long start = System.currentTimeMillis();
      try (Connection connection = new Connection(port)) {
        boolean open = true;
        while (running && open) {
          LockSupport.parkNanos(pause.toNanos());
          start = System.currentTimeMillis();
          Response response = connection.send(requests.apply(sent.incrementAndGet()));
          note(response, Span.since(start));
          open = !response.header("Connection").equals("close");
        }
      } catch (IOException | RuntimeException e) {
        faults.add(new Fault(Span.since(start), e.toString()));
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }

  private void note(Response response, Span span) {
    if (response.status() == 503 && !response.header("Retry-After").isEmpty()) {
      turnedAway.add(span);
      return;
    }
    switch (response.status()) {
      case 200 -> (wasCounted(response) ? counted : uncounted).add(span);
      case 429 -> rejected.incrementAndGet();
      default -> faults.add(new Fault(span, "status " + response.status()));
    }
  }
}
