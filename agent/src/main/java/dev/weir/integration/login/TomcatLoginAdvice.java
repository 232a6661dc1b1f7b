package dev.weir.integration.login;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied around the valve in which Tomcat checks a password. */
public final class TomcatLoginAdvice {
  private TomcatLoginAdvice() {}

  @Advice.OnMethodEnter(skipOn = Boolean.class, suppress = Throwable.class)
  static @Nullable Object enter(
      @Advice.This Object login,
      @Advice.Argument(0) Object request,
      @Advice.Argument(1) Object response) {
    return WeirBridge.enter(Sites.TOMCAT_LOGIN, login, request, response, null);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object token, @Advice.Thrown @Nullable Throwable thrown) {
    WeirBridge.exit(token, null, thrown);
  }
}
