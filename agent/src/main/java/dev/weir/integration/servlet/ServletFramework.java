package dev.weir.integration.servlet;

import dev.weir.integration.Core;
import dev.weir.integration.Integration;
import dev.weir.weave.Hook;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A framework that runs behind a servlet or filter. The servlet's hooks already check its requests
 * at entry, and see them end. It adds the names of its endpoints.
 */
public interface ServletFramework extends Integration {
  /** Gives each hook its callback. It is called in place of {@link #start(Core)}. */
  void start(Core core, ServletCheckpoints servlets);

  /** Its servlets, which only hand requests on: regular expressions for how their names end. */
  default List<String> dispatchers() {
    return Collections.emptyList();
  }

  /** The path of the page that this servlet was compiled from, if it was. */
  default @Nullable String pageOf(Class<?> servlet) {
    return null;
  }

  /** Makes a lister for one application. It must not make the app create beans or servlets. */
  default Consumer<AppScan> newLister() {
    return scan -> {};
  }

  /** Methods after which the application has new endpoints. Their class has a servlet context. */
  default List<Hook> startSignals() {
    return Collections.emptyList();
  }

  /** The applications that started before Weir, and that this loaded class leads to. */
  default Collection<?> runningApps(Class<?> loaded) {
    return Collections.emptyList();
  }
}
