package dev.weir.weave;

import dev.weir.base.Health;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Weir's transformers and the classes that they have changed, so that all can be undone. */
final class Transformers {
  private final Instrumentation instrumentation;
  private final Health health;
  private final ClassProblems unchanged;
  private final List<ClassFileTransformer> added = new ArrayList<>();

  /** Names, because a class would keep a redeployed application's loader alive. */
  private final Set<String> changed = ConcurrentHashMap.newKeySet();

  Transformers(Instrumentation instrumentation, Health health) {
    this.health = health;
    this.unchanged = new ClassProblems(health::withdraw);
    this.instrumentation = instrumentation;
  }

  /** Shows the transformer each class that is loaded or retransformed from now on. */
  synchronized void add(Transformer transformer) {
    // A class first needed inside another class's loading can deadlock or be circular.
    WeirLoaders.include(null);
    ClassFileTransformer recording =
        new ClassFileTransformer() {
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
            byte[] woven = transformer.transform(name, classFile, loader);
            if (woven != null) {
              changed.add(name);
            }
            return woven;
          }
        };
    added.add(recording);
    instrumentation.addTransformer(recording, true);
  }

  /** The names of the classes changed so far. */
  SortedSet<String> changed() {
    return new TreeSet<>(changed);
  }

  /** Removes every transformer, and gives the changed classes their own code back. */
  synchronized void undo() {
    added.forEach(instrumentation::removeTransformer);
    added.clear();
    retransform(type -> changed.contains(type.getName()));
    changed.clear();
  }

  /**
   * Retransforms the chosen classes one at a time, because the JVM drops a whole batch for one bad
   * class. A class that fails, in the predicate too, is named in a WARN and stays as it is.
   */
  synchronized void retransform(Predicate<Class<?>> chosen) {
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      try {
        if (isCandidate(type) && chosen.test(type)) {
          retransformKeepingNames(type);
          unchanged.end(warningId(type));
        }
      } catch (Throwable e) {
        unchanged.add(warningId(type), type.getClassLoader());
        health.warn(
            warningId(type),
            "cannot change the loaded class " + type.getName() + ", so it stays as it is: " + e);
      }
    }
  }

  /** Withdraws the warnings about classes that have been unloaded. */
  void review() {
    unchanged.review();
  }

  /** Java 8 calls a lambda's class modifiable, though it is not. Its name holds a slash. */
  private boolean isCandidate(Class<?> type) {
    return instrumentation.isModifiableClass(type)
        && !WeirLoaders.include(type.getClassLoader())
        && type.getName().indexOf('/') < 0;
  }

  private void retransformKeepingNames(Class<?> type) throws UnmodifiableClassException {
    ParameterNames names = new ParameterNames(type);
    instrumentation.addTransformer(names, true);
    try {
      instrumentation.retransformClasses(type);
    } finally {
      instrumentation.removeTransformer(names);
    }
  }

  private static String warningId(Class<?> type) {
    return "retransform:" + type.getName();
  }
}
