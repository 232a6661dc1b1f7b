package dev.weir.integration.servlet;

import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A dispatch in progress, in the JDK types that woven code can name. The bridge ends it, and the
 * advice then asks whether Weir has answered the exception, which must go no further.
 */
final class DispatchToken
    implements BiConsumer<@Nullable Object, @Nullable Object>, BooleanSupplier {
  final ServletCall call;

  /** Where the dispatch's thread keeps the request that it is serving. */
  final @Nullable Object[] serving;

  /** Set once the dispatch has ended, if something will still hear of the request's end. */
  boolean goesOn;

  private final ServletCheckpoints checkpoints;
  private boolean answered;

  DispatchToken(ServletCheckpoints checkpoints, ServletCall call, @Nullable Object[] serving) {
    this.checkpoints = checkpoints;
    this.call = call;
    this.serving = serving;
  }

  /** Takes an Object: for a Throwable, javac adds a call that could overflow the stack. */
  @Override
  public void accept(@Nullable Object returned, @Nullable Object thrown) {
    try {
      answered = checkpoints.exit(this, (Throwable) thrown);
    } finally {
      // Plain writes, which no Error can stop, free the thread and the request's places.
      serving[0] = null;
      call.over = !goesOn;
    }
  }

  @Override
  public boolean getAsBoolean() {
    return answered;
  }
}
