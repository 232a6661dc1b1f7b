package dev.weir.integration.struts;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Copied around Struts's call of an action. Skipped, it renders no result, not even a catch-all.
 */
public final class StrutsAdvice {
  private StrutsAdvice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
  static @Nullable Object enter(@Advice.This Object invoker, @Advice.Argument(0) Object operand) {
    return WeirBridge.enter(Sites.STRUTS, invoker, operand, null, null);
  }

  @SuppressWarnings("UnusedVariable") // Assigning is how advice sets the result and the field.
  @Advice.OnMethodExit(suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object rejected,
      @Advice.FieldValue(value = "executed", readOnly = false) boolean executed,
      @Advice.Return(readOnly = false) String result) {
    if (rejected != null) {
      executed = true;
      result = "none";
    }
  }
}
