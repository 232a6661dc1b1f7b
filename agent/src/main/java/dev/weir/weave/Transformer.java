package dev.weir.weave;

import org.jspecify.annotations.Nullable;

/** Sees each of the application's classes as it is loaded or retransformed. */
public interface Transformer {
  /** Returns the changed class file, or null to leave it as it is. */
  byte @Nullable [] transform(String name, byte[] classFile, @Nullable ClassLoader loader);
}
