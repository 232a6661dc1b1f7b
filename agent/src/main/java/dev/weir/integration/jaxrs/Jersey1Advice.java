package dev.weir.integration.jaxrs;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied before Jersey 1's call of a resource method. Skipped, it leaves nothing to write. */
public final class Jersey1Advice {
  private Jersey1Advice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
  static @Nullable Object enter(@Advice.This Object invoker, @Advice.Argument(0) Object operand) {
    return WeirBridge.enter(Sites.JERSEY_1, invoker, operand, null, null);
  }
}
