package dev.weir.integration.servlet;

import static net.bytebuddy.matcher.ElementMatchers.isMethod;
import static net.bytebuddy.matcher.ElementMatchers.nameMatches;

import dev.weir.base.Health;
import dev.weir.weave.AdviceWriter;
import dev.weir.weave.Sites;
import dev.weir.weave.WeaveFailures;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import org.jspecify.annotations.Nullable;

/** Makes containers announce their applications. It is installed only for the inventory. */
public final class LifecycleTransformer implements ClassFileTransformer {
  private final AdviceWriter writer;

  private final WeaveFailures failures;

  public LifecycleTransformer(AdviceWriter writer, Health health) {
    this.writer = writer;

    this.failures = new WeaveFailures("container hooks", health);
    // A class first needed inside another class's loading can be circular.
    Lifecycle.of("");
  }

  public WeaveFailures failures() {
    return failures;
  }

  public static boolean changes(Class<?> type) {
    return Lifecycle.of(type.getName().replace('.', '/')) != null;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    Lifecycle lifecycle = internalName == null ? null : Lifecycle.of(internalName);
    if (internalName == null || lifecycle == null) {
      return null;
    }
    String name = internalName.replace('/', '.');
    try {
      byte[] advised =
          failures.reachesBridge(name, loader)
              ? writer.write(name, classFile, loader, adviceFor(lifecycle))
              : null;
      failures.passed(name);
      return advised;
    } catch (Throwable e) {
      failures.failed(name, loader, "cannot hook " + name + ", so endpoints are listed late", e);
      return null;
    }
  }

  private static AsmVisitorWrapper adviceFor(Lifecycle lifecycle) {
    return new AsmVisitorWrapper.Compound(
        Advice.to(Running.class).on(isMethod().and(nameMatches(lifecycle.running))),
        Advice.to(Stopping.class).on(isMethod().and(nameMatches(lifecycle.stopping))));
  }

  static final class Running {
    private Running() {}

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object owner) {
      WeirBridge.enter(Sites.APP_RUNNING, owner, null, null, null);
    }
  }

  static final class Stopping {
    private Stopping() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object owner) {
      WeirBridge.enter(Sites.APP_STOPPING, owner, null, null, null);
    }
  }
}
