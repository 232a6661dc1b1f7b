package dev.weir.weave;

import org.jspecify.annotations.Nullable;

/** Tells Weir's class loaders from the application's. Each attach and each detach brings one. */
public final class WeirLoaders {
  private static final String NAME = "dev.weir.bootstrap.AgentClassLoader";

  private WeirLoaders() {}

  /**
   * True for those that Weir's libraries make, and for an earlier Weir's, whose jar may be closed
   * while it waits to be collected.
   */
  public static boolean include(@Nullable ClassLoader loader) {
    return loader != null
        && (loader.getClass().getName().equals(NAME) || include(loader.getParent()));
  }
}
