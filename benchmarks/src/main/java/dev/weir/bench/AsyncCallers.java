package dev.weir.bench;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Callers that hold no thread. Each asks again on whichever thread gives it its answer. */
final class AsyncCallers implements RedisLoad.Callers {
  private static final int IN_FLIGHT = 256;

  private final Executor loop;
  private final Function<String, CompletableFuture<Boolean>> passes;

  /** Each caller's first question is asked on {@code loop}. */
  AsyncCallers(Executor loop, Function<String, CompletableFuture<Boolean>> passes) {
    this.loop = loop;
    this.passes = passes;
  }

  @Override
  public int count() {
    return IN_FLIGHT;
  }

  @Override
  public CompletableFuture<?> start(Turn turn) {
    CompletableFuture<Turn> ended = new CompletableFuture<>();
    loop.execute(() -> ask(turn, ended));
    return ended;
  }

  private void ask(Turn turn, CompletableFuture<Turn> ended) {
    if (turn.isOver()) {
      ended.complete(turn);
      return;
    }
    passes
        .apply(turn.nextKey())
        .thenAccept(
            passed -> {
              turn.answered(passed);
              ask(turn, ended);
            })
        .exceptionally(
            failure -> {
              ended.completeExceptionally(failure);
              return null;
            });
  }
}
