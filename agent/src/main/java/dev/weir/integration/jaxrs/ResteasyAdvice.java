package dev.weir.integration.jaxrs;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied before RESTEasy's call of a resource method. Skipped, it returns nothing to write. */
public final class ResteasyAdvice {
  private ResteasyAdvice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
  static @Nullable Object enter(@Advice.This Object invoker, @Advice.Argument(0) Object operand) {
    return WeirBridge.enter(Sites.RESTEASY, invoker, operand, null, null);
  }
}
