package dev.weir.integration.method;

import dev.weir.weave.AdviceWriter;
import dev.weir.weave.Transformer;
import dev.weir.weave.WeaveFailures;
import dev.weir.weave.Weaver;
import dev.weir.weave.WeirLoaders;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Sees each class as it loads, and advises the methods that rules or annotations name. */
final class MethodTransformer implements Transformer {
  private final @Nullable ClassLoader platformLoader = getClass().getClassLoader().getParent();
  private final Advice advice = Advice.to(MethodAdvice.class);
  private final MethodFinder finder;
  private final MethodCheckpoint checkpoint;
  private final Set<String> woven;
  private final WeaveFailures failures;
  private volatile MethodTargets targets = new MethodTargets(Collections.emptyList());

  MethodTransformer(MethodFinder finder, MethodCheckpoint checkpoint, Weaver weaver) {
    this.woven = weaver.woven("Classes with limited methods");
    this.finder = finder;
    this.checkpoint = checkpoint;
    this.failures = weaver.failures("method weaving");
  }

  /** Whether it has woven the class, or has tried to and failed. */
  boolean hasTouched(String name) {
    return woven.contains(name) || failures.include(name);
  }

  void aimAt(MethodTargets next) {
    targets = next;
  }

  /** Whether the class is the JDK's or Weir's. Weir runs on those, so a rule would recurse. */
  boolean isOffLimits(String name, @Nullable ClassLoader loader) {
    return loader == null
        || loader.equals(platformLoader)
        || WeirLoaders.include(loader)
        || name.startsWith("dev.weir.bootstrap.")
        || name.startsWith("dev.weir.api.")
        || name.startsWith("sun.reflect.")
        || name.startsWith("jdk.internal.");
  }

  @Override
  public byte @Nullable [] transform(String name, byte[] classFile, @Nullable ClassLoader loader) {
    if (loader == null) {
      return null;
    }
    try {
      byte[] advised =
          isOffLimits(name, loader)
              ? null
              : weave(name, classFile, loader, finder.find(name, classFile, loader, targets));
      failures.passed(name);
      return advised;
    } catch (Throwable e) {
      failures.failed(name, loader, "cannot limit methods of " + name + ", so they run freely", e);
      return null;
    }
  }

  private byte @Nullable [] weave(
      String name, byte[] classFile, ClassLoader loader, Map<String, MethodSite> sites) {
    if (sites.isEmpty()) {
      failures.notNeeded(name);
      return null;
    }
    if (!failures.reachesBridge(name, loader)) {
      return null;
    }
    byte[] advised =
        AdviceWriter.write(
            name,
            classFile,
            loader,
            advice.on(method -> sites.containsKey(MethodFinder.key(method))));
    sites.forEach(checkpoint::register);
    woven.add(name);
    return advised;
  }
}
