package dev.weir.integration.jsp;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Copied around the method that sends a JSP's exception to its {@code errorPage}. Skipped, it
 * throws the exception on, as a page without one does.
 */
public final class ErrorPageAdvice {
  private ErrorPageAdvice() {}

  @Advice.OnMethodEnter(skipOn = Boolean.class, suppress = Throwable.class)
  static @Nullable Object enter(@Advice.Argument(0) Object exception) {
    return WeirBridge.enter(Sites.ERROR_PAGE, null, exception, null, null);
  }

  @SuppressWarnings("UnusedVariable") // Assigning to thrown is how advice throws.
  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object skipped,
      @Advice.Argument(0) Object exception,
      @Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
    if (skipped != null) {
      thrown = (Throwable) exception;
    }
  }
}
