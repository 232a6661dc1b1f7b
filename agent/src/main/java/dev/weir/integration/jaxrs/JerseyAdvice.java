package dev.weir.integration.jaxrs;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.jspecify.annotations.Nullable;

/**
 * Copied around Jersey's {@code ResourceMethodInvoker.apply}. Its dispatcher would be too late: by
 * then an async request is suspended, and may be on another thread.
 */
public final class JerseyAdvice {
  private JerseyAdvice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
  static @Nullable Object enter(@Advice.This Object invoker, @Advice.Argument(0) Object operand) {
    return WeirBridge.enter(Sites.JERSEY, invoker, operand, null, null);
  }

  @SuppressWarnings("UnusedVariable") // Assigning is how advice sets the result.
  @Advice.OnMethodExit(suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object standIn,
      @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object response) {
    if (standIn != null) {
      response = standIn;
    }
  }
}
