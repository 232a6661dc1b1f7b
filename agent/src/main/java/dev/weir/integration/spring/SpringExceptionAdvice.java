package dev.weir.integration.spring;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Copied before the method in which Spring MVC looks for an exception handler. Skipped, it returns
 * no view, which tells Spring that the exception has been answered.
 */
public final class SpringExceptionAdvice {
  private SpringExceptionAdvice() {}

  @Advice.OnMethodEnter(skipOn = Boolean.class, suppress = Throwable.class)
  static @Nullable Object enter(
      @Advice.Argument(0) Object request,
      @Advice.Argument(1) Object response,
      @Advice.Argument(3) Object exception) {
    return WeirBridge.enter(Sites.SPRING_EXCEPTION, null, request, response, exception);
  }
}
