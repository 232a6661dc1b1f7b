package dev.weir.integration.login;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied around the security handler of Jetty 9 to 11, and of Jetty 12's EE 8 and EE 9. */
public final class JettyLoginAdvice {
  private JettyLoginAdvice() {}

  @Advice.OnMethodEnter(skipOn = Boolean.class, suppress = Throwable.class)
  static @Nullable Object enter(
      @Advice.This Object login,
      @Advice.Argument(1) Object request,
      @Advice.Argument(3) Object response) {
    return WeirBridge.enter(Sites.JETTY_LOGIN, login, request, response, null);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object token, @Advice.Thrown @Nullable Throwable thrown) {
    WeirBridge.exit(token, null, thrown);
  }
}
