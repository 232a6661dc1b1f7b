package dev.weir.integration.servlet;

import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.http.DeclaredEndpoint;
import dev.weir.reflect.Property;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The web applications in this JVM. Their own threads only say that one is there, and nothing is
 * thrown at them; {@link #scan} does the reading.
 */
public final class Deployments {
  private final List<Deployment> all = new CopyOnWriteArrayList<>();
  private final Layer health;

  public Deployments(Health health) {
    this.health = health.layer("application discovery");
  }

  /** Notes a container's context, or a dispatcher, that is running and may have new endpoints. */
  public void started(Object owner) {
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
  public void stopping(Object owner) {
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
  public void findAmong(Class<?>[] loaded) {
    try {
      RunningApps.among(loaded).forEach(this::started);
    } catch (Throwable failure) {
      report(failure);
    }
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

  public List<DeclaredEndpoint> declared() {
    List<DeclaredEndpoint> declared = new ArrayList<>();
    all.forEach(deployment -> declared.addAll(deployment.declared()));
    return declared;
  }

  public Set<String> contextPaths() {
    return all.stream().map(Deployment::contextPath).collect(Collectors.toCollection(TreeSet::new));
  }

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
      deployment = new Deployment(servletContext);
      all.add(deployment);
    }
    return deployment;
  }

  private void report(Throwable failure) {
    health.failed("some endpoints are not listed, though their rules apply", failure);
  }
}
