package dev.weir.weave;

import dev.weir.base.Health;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.function.Predicate;

/** Passes classes that are already loaded through the transformers again. */
final class Retransformer {
  private final Instrumentation instrumentation;
  private final Health health;
  private final ClassProblems unchanged;

  Retransformer(Instrumentation instrumentation, Health health) {
    this.instrumentation = instrumentation;
    this.health = health;
    this.unchanged = new ClassProblems(health::withdraw);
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
