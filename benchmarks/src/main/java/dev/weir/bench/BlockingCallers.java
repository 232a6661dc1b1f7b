package dev.weir.bench;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Threads that each ask a limiter, and ask again as soon as they have the answer. */
final class BlockingCallers implements RedisLoad.Callers {
  static final int THREADS = 32;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Supplier<Predicate<String>> limiter;

  /** {@code limiter} gives each thread its way to ask whether a key may pass. */
  BlockingCallers(Supplier<Predicate<String>> limiter) {
    this.limiter = limiter;
  }

  @Override
  public int count() {
    return THREADS;
  }

  @Override
  public CompletableFuture<?> start(Turn turn) {
    return CompletableFuture.runAsync(() -> ask(limiter.get(), turn), threads);
  }

  private static void ask(Predicate<String> passes, Turn turn) {
    while (!turn.isOver()) {
      turn.answered(passes.test(turn.nextKey()));
    }
  }
}
