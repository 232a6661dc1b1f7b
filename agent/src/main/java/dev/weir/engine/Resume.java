package dev.weir.engine;

import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** How a caller that must not block goes on, once a decision that had to wait is made. */
public final class Resume {
  final Executor executor;
  final Consumer<Decision> decided;

  /**
   * @param executor where the rest of the check and then {@code decided} run: usually an event loop
   * @param decided called once, perhaps before the check has returned. Until then the caller must
   *     leave its call alone
   */
  public Resume(Executor executor, Consumer<Decision> decided) {
    this.executor = executor;
    this.decided = decided;
  }
}
