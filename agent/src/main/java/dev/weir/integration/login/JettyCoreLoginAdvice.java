package dev.weir.integration.login;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.jspecify.annotations.Nullable;

/**
 * Copied around Jetty 12's own security handler. Skipped, it says that it has handled the request.
 */
public final class JettyCoreLoginAdvice {
  private JettyCoreLoginAdvice() {}

  @Advice.OnMethodEnter(skipOn = Boolean.class, suppress = Throwable.class)
  static @Nullable Object enter(
      @Advice.This Object login,
      @Advice.Argument(0) Object request,
      @Advice.Argument(2) Object callback) {
    return WeirBridge.enter(Sites.JETTY_CORE_LOGIN, login, request, callback, null);
  }

  @SuppressWarnings("UnusedVariable") // Assigning is how advice sets the result.
  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object token,
      @Advice.Thrown @Nullable Throwable thrown,
      @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object handled) {
    if (token instanceof Boolean) {
      handled = true;
    }
    WeirBridge.exit(token, null, thrown);
  }
}
