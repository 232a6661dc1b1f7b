package dev.weir.inventory;

import dev.weir.base.Health;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Calls and latency by class and method, so that they follow an endpoint that is renamed. */
public final class Traffic {
  private static final int MAX_ENDPOINTS = 10_000;
  private static final String WARNING = "traffic-full";

  private final Map<String, Map<String, Called>> byClass = new ConcurrentHashMap<>();
  private final AtomicInteger size = new AtomicInteger();
  private final Health health;
  private volatile boolean full;

  Traffic(Health health) {
    this.health = health;
  }

  /** Where this endpoint's calls are recorded, or null if there is no room for it. */
  public @Nullable Latency of(String kind, String className, String method) {
    Map<String, Called> methods = byClass.get(className);
    Called called = methods == null ? null : methods.get(method);
    if (called != null) {
      return called.latency;
    }
    return full ? null : add(kind, className, method);
  }

  /** Passes each endpoint that has been called, with no verbs or paths. */
  void forEach(BiConsumer<DeclaredEndpoint, Latency> action) {
    for (Map<String, Called> methods : byClass.values()) {
      methods.values().forEach(called -> action.accept(called.endpoint, called.latency));
    }
  }

  /** Drops the calls of an endpoint whose application has gone. */
  void forget(DeclaredEndpoint endpoint) {
    Map<String, Called> methods = byClass.get(endpoint.className);
    if (methods != null && methods.remove(endpoint.method) != null) {
      size.decrementAndGet();
      full = false;
      health.withdraw(WARNING);
    }
  }

  private Latency add(String kind, String className, String method) {
    DeclaredEndpoint endpoint =
        new DeclaredEndpoint(
            kind, className, method, Collections.emptyList(), Collections.emptyList());
    Called fresh = new Called(endpoint);
    Called rival =
        byClass
            .computeIfAbsent(endpoint.className, name -> new ConcurrentHashMap<>())
            .putIfAbsent(method, fresh);
    if (rival == null && size.incrementAndGet() >= MAX_ENDPOINTS) {
      full = true;
      health.warn(WARNING, "10,000 endpoints have been called; calls to others are not timed");
    }
    return (rival == null ? fresh : rival).latency;
  }

  private static final class Called {
    final DeclaredEndpoint endpoint;
    final Latency latency = new Latency();

    Called(DeclaredEndpoint endpoint) {
      this.endpoint = endpoint;
    }
  }
}
