package dev.weir.integration.servlet;

import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.inventory.DeclaredEndpoint;
import dev.weir.inventory.EndpointSource;
import dev.weir.reflect.Property;
import dev.weir.reflect.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The web applications in this JVM. Their own threads only say that one is there, and nothing is
 * thrown at them; {@link #scan} does the reading.
 */
final class Deployments implements EndpointSource {
  final Layer health;

  private final List<Deployment> all = new CopyOnWriteArrayList<>();
  private final List<ServletFramework> frameworks;
  private final ServletClasses servlets;

  Deployments(List<ServletFramework> frameworks, ServletClasses servlets, Health health) {
    this.frameworks = frameworks;
    this.servlets = servlets;
    this.health = health.layer("application discovery");
  }

  /** Notes a container's context, or a dispatcher, that is running and may have new endpoints. */
  void started(Object owner) {
    try {
      // Tomcat would make a new ServletContext for a context that has stopped.
      if (!Boolean.FALSE.equals(Property.follow(owner, Arrays.asList("state", "available")))) {
        Deployment deployment = of(Property.read(owner, "servletContext"));
        if (deployment != null) {
          deployment.started();
        }
      }
      health.recovered();
    } catch (Throwable failure) {
      report(failure);
    }
  }

  /** Notes a container's context that is about to stop. */
  void stopping(Object owner) {
    try {
      Deployment deployment = of(Property.read(owner, "servletContext"));
      if (deployment != null) {
        deployment.stopped();
      }
    } catch (Throwable failure) {
      report(failure);
    }
  }

  /** Notes the applications that started before Weir did. */
  void findAmong(Class<?>[] loaded) {
    try {
      Set<ClassLoader> loaders = Collections.newSetFromMap(new IdentityHashMap<>());
      for (Class<?> type : loaded) {
        ClassLoader loader = type.getClassLoader();
        if (loader != null && loaders.add(loader)) {
          Optional.ofNullable(servedBy(loader)).ifPresent(this::started);
        }
        frameworks.forEach(framework -> framework.runningApps(type).forEach(this::started));
      }
    } catch (Throwable failure) {
      report(failure);
    }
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

  /** Notes the application that serves this request, whatever its container. */
  void serving(Object request) {
    try {
      of(ServletApi.CONTEXT.call(request));
    } catch (Throwable failure) {
      report(failure);
    }
  }

  /** Reads the applications that are due. One that fails does not hide the others. */
  @Override
  public void scan(long now) {
    all.removeIf(Deployment::collected);
    Throwable failed = null;
    for (Deployment deployment : all) {
      try {
        deployment.scanIfDue(now);
      } catch (RuntimeException | LinkageError failure) {
        failed = failure;
      }
    }
    if (failed == null) {
      health.recovered();
    } else {
      report(failed);
    }
  }

  @Override
  public List<DeclaredEndpoint> declared() {
    List<DeclaredEndpoint> declared = new ArrayList<>();
    all.forEach(deployment -> declared.addAll(deployment.declared()));
    return declared;
  }

  @Override
  public Set<String> contextPaths() {
    return all.stream().map(Deployment::contextPath).collect(Collectors.toCollection(TreeSet::new));
  }

  @Override
  public boolean complete() {
    return all.stream().allMatch(Deployment::complete);
  }

  private @Nullable Deployment of(@Nullable Object servletContext) {
    if (servletContext == null) {
      return null;
    }
    Deployment known = find(servletContext);
    return known != null ? known : add(servletContext);
  }

  private @Nullable Deployment find(Object servletContext) {
    for (Deployment deployment : all) {
      if (deployment.is(servletContext)) {
        return deployment;
      }
    }
    return null;
  }

  private synchronized Deployment add(Object servletContext) {
    Deployment deployment = find(servletContext);
    if (deployment == null) {
      List<Consumer<AppScan>> listers = new ArrayList<>();
      frameworks.forEach(framework -> listers.add(framework.newLister()));
      listers.add(servlets::list);
      deployment = new Deployment(servletContext, listers);
      all.add(deployment);
    }
    return deployment;
  }

  private void report(Throwable failure) {
    health.failed("some endpoints are not listed, though their rules apply", failure);
  }
}
