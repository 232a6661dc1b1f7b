package dev.weir.integration.login;

import dev.weir.weave.Sites;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Copied around the handler in which Undertow checks a password. */
public final class UndertowLoginAdvice {
  private UndertowLoginAdvice() {}

  @Advice.OnMethodEnter(skipOn = Boolean.class, suppress = Throwable.class)
  static @Nullable Object enter(@Advice.This Object login) {
    return WeirBridge.enter(Sites.UNDERTOW_LOGIN, login, null, null, null);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object token, @Advice.Thrown @Nullable Throwable thrown) {
    WeirBridge.exit(token, null, thrown);
  }
}
