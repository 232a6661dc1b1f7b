package dev.weir.integration.spring;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied around Spring MVC's {@code HandlerAdapter.handle}. Skipped, it returns no view. */
public final class SpringHandlerAdvice {
  private SpringHandlerAdvice() {}

  @Advice.OnMethodEnter(skipOn = Boolean.class, suppress = Throwable.class)
  static @Nullable Object enter(
      @Advice.Argument(0) Object request,
      @Advice.Argument(1) Object response,
      @Advice.Argument(2) Object handler) {
    return WeirBridge.enter(Sites.SPRING_HANDLER, null, request, response, handler);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object token, @Advice.Thrown @Nullable Throwable thrown) {
    WeirBridge.exit(token, null, thrown);
  }
}
