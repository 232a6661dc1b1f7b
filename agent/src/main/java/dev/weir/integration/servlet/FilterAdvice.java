package dev.weir.integration.servlet;

import dev.weir.weave.Sites;
import java.util.function.BooleanSupplier;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied around every {@code Filter.doFilter}. */
public final class FilterAdvice {
  private FilterAdvice() {}

  @Advice.OnMethodEnter(skipOn = Boolean.class, suppress = Throwable.class)
  static @Nullable Object enter(
      @Advice.Argument(0) Object request, @Advice.Argument(1) Object response) {
    return WeirBridge.enter(Sites.FILTER, null, request, response, null);
  }

  @SuppressWarnings("UnusedVariable") // Assigning to thrown is how advice drops an exception.
  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object token,
      @Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
    WeirBridge.exit(token, null, thrown);
    if (thrown != null
        && token instanceof BooleanSupplier
        && ((BooleanSupplier) token).getAsBoolean()) {
      thrown = null;
    }
  }
}
