package dev.weir.integration.servlet;

import dev.weir.reflect.Property;
import dev.weir.reflect.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the applications that started before Weir did, from the classes that are loaded. */
final class RunningApps {
  private RunningApps() {}

  /** Objects that each have a {@code getServletContext}. */
  static List<Object> among(Class<?>[] loaded) {
    List<Object> apps = new ArrayList<>();
    Set<ClassLoader> loaders = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Class<?> type : loaded) {
      ClassLoader loader = type.getClassLoader();
      if (loader != null && loaders.add(loader)) {
        Optional.ofNullable(servedBy(loader)).ifPresent(apps::add);
      }
      // Boot's own loader defines its classes, so the container's leads to none of them.
      if (type.getName().equals("org.springframework.boot.SpringApplicationShutdownHook")) {
        apps.addAll(bootContexts(type));
      }
    }
    return apps;
  }

  private static @Nullable Object servedBy(ClassLoader loader) {
    if (Types.named(loader.getClass(), "catalina.loader.WebappClassLoaderBase") != null) {
      // Its getter answers null since CVE-2022-22965.
      Object resources = Property.readField(loader, "resources");
      return Property.follow(resources, Collections.singletonList("context"));
    }
    return loader.getClass().getName().endsWith("webapp.WebAppClassLoader")
        ? Property.read(loader, "context")
        : null;
  }

  /** Boot 2.5.1 and later. The hook's class is loaded by the initialiser of the one read here. */
  private static Collection<?> bootContexts(Class<?> hook) {
    try {
      Class<?> application =
          Class.forName("org.springframework.boot.SpringApplication", false, hook.getClassLoader());
      Object contexts =
          Property.follow(
              Property.readStatic(application, "shutdownHook"),
              Collections.singletonList("contexts"));
      return contexts instanceof Collection ? (Collection<?>) contexts : Collections.emptyList();
    } catch (ClassNotFoundException notBoot) {
      return Collections.emptyList();
    }
  }
}
