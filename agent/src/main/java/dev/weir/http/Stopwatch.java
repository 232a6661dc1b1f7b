package dev.weir.http;

import dev.weir.integration.servlet.AsyncEnd;
import dev.weir.integration.servlet.ServletApi;
import dev.weir.inventory.Latency;
import java.util.concurrent.atomic.AtomicBoolean;

/** Times one call of an endpoint, and records it once, on whichever thread it ends. */
public final class Stopwatch {
  private final Latency latency;
  private final long start = System.nanoTime();
  private final AtomicBoolean stopped = new AtomicBoolean();

  Stopwatch(Latency latency) {
    this.latency = latency;
  }

  boolean records(Latency other) {
    return latency == other;
  }

  /** Stops with the dispatch, unless the request goes on asynchronously. */
  public void dispatchEnded(Object request) throws ReflectiveOperationException {
    Object async = ServletApi.asyncContext(request);
    if (async == null) {
      stop();
    } else {
      AsyncEnd.listen(async, this::stop, () -> {});
    }
  }

  void stop() {
    if (!stopped.getAndSet(true)) {
      latency.record(System.nanoTime() - start);
    }
  }
}
