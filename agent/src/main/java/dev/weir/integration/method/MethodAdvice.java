package dev.weir.integration.method;

import java.util.Optional;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.jspecify.annotations.Nullable;

/**
 * Copied around every method that a rule names.
 *
 * <p>It asks twice. The first answer is null where no rule applies now, and otherwise says whether
 * to bring the arguments. So a reload can change a rule's key without weaving again, and the array,
 * which Byte Buddy builds where it is read, is built only for rules that need it. Where a {@link
 * PlainGuard} admits the call at the first question, there is no second.
 */
final class MethodAdvice {
  /** The sites of the two questions. Code that 1.0 has woven asks 20, and expects other answers. */
  static final int QUERY = 22;

  static final int ENTER = 21;

  private MethodAdvice() {}

  @Advice.OnMethodEnter(skipOn = Optional.class, suppress = Throwable.class)
  static @Nullable Object enter(
      @Advice.Origin("#t.#m#d") String method,
      @Advice.Origin Class<?> owner,
      @Advice.AllArguments Object[] arguments) {
    Object wantsArguments = WeirBridge.enter(QUERY, method, null, null, null);
    if (wantsArguments == null || wantsArguments instanceof String[]) {
      return wantsArguments;
    }
    return WeirBridge.enter(
        ENTER, method, owner, (Boolean) wantsArguments ? arguments : null, null);
  }

  @SuppressWarnings("UnusedVariable") // Byte Buddy turns the assignments into the method's result.
  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object answer,
      @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) @Nullable Object returned,
      @Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
    if (answer instanceof String[]) {
      ((@Nullable String[]) answer)[0] = null;
    } else if (answer instanceof Optional) {
      Object result = ((Optional<?>) answer).orElse(null);
      if (result instanceof Throwable) {
        thrown = (Throwable) result;
      } else {
        returned = result;
      }
    } else if (answer != null) {
      @Nullable Object[] token = (Object[]) answer;
      try {
        WeirBridge.exit(token[0], returned, thrown);
      } finally {
        // With the stack used up, that call fails. Emptying the token cannot, and also tells.
        token[0] = null;
      }
      Object replacement = token[1];
      if (replacement != null) {
        token[1] = null;
        returned = replacement;
      }
    }
  }
}
