package dev.weir.integration.spring;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied before {@code MultiActionController.invokeNamedMethod}. Skipped, it returns no view. */
public final class MultiActionAdvice {
  private MultiActionAdvice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
  static @Nullable Object enter(@Advice.This Object invoker, @Advice.Argument(0) Object operand) {
    return WeirBridge.enter(Sites.MULTI_ACTION, invoker, operand, null, null);
  }
}
