package dev.weir.weave;

import dev.weir.base.Health;
import dev.weir.integration.MissingHooks;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Set;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/** Sees each class as it loads, and advises those that implement a hook. */
final class HookTransformer implements ClassFileTransformer {
  private final HookFinder finder = new HookFinder();
  private final AdviceWriter writer;
  private final WovenClasses woven;
  private final MissingHooks missing;
  private final WeaveFailures failures;

  HookTransformer(AdviceWriter writer, WovenClasses woven, MissingHooks missing, Health health) {
    this.woven = woven;
    this.writer = writer;
    this.missing = missing;
    this.failures = new WeaveFailures("weave", health);
    // Classes first needed inside another class's loading can deadlock or be circular.
    // Hook's own constants hold the descriptors, so it passes the finder's first test.
    byte[] sample = ClassFileLocator.ForClassLoader.read(Hook.class);
    finder.hooksIn(sample);
    WeirLoaders.include(null);
    writer.warmUp();
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (internalName == null || WeirLoaders.include(loader)) {
      return null;
    }
    String name = internalName.replace('/', '.');
    try {
      missing.see(internalName);
      Set<Hook> hooks = finder.hooksIn(name, classFile);
      byte[] advised = hooks.isEmpty() ? null : weave(name, classFile, loader, hooks);
      failures.passed(name);
      return advised;
    } catch (Throwable e) {
      failures.failed(name, loader, "cannot hook " + name + ", so it is left unchanged", e);
      return null;
    }
  }

  private byte @Nullable [] weave(
      String name, byte[] classFile, @Nullable ClassLoader loader, Set<Hook> hooks) {
    if (!failures.reachesBridge(name, loader)) {
      return null;
    }
    byte[] advised = writer.write(name, classFile, loader, hooks);
    for (Hook hook : hooks) {
      woven.add(hook.kind(), name);
    }
    return advised;
  }

  WeaveFailures failures() {
    return failures;
  }
}
