package dev.weir.integration.jaxrs;

import dev.weir.integration.servlet.AppScan;
import dev.weir.integration.servlet.MappedServlet;
import dev.weir.inventory.DeclaredEndpoint;
import dev.weir.reflect.Property;
import dev.weir.reflect.Types;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the resource methods behind Jersey's and RESTEasy's servlets. */
final class JaxRsEndpoints {
  static final String KIND = "jax-rs";

  private static final String JERSEY = "org.glassfish.jersey.";
  private static final String JERSEY_1 = "com.sun.jersey.";

  private JaxRsEndpoints() {}

  static void list(AppScan scan) {
    for (MappedServlet servlet : scan.servlets) {
      if (!list(servlet, scan.found)) {
        scan.askAgain();
      }
    }
  }

  /** False if the servlet is a framework's, and that has not started yet. */
  private static boolean list(MappedServlet servlet, List<DeclaredEndpoint> found) {
    if (Types.named(servlet.type, JERSEY + "servlet.ServletContainer") != null) {
      Object application =
          Property.follow(servlet.instance(), Arrays.asList("webComponent", "appHandler"));
      for (Object resource : Property.items(jerseyModel(application), "rootResources")) {
        addJersey(servlet, "", resource, found);
      }
      return application != null;
    }
    if (Types.named(servlet.type, JERSEY_1 + "spi.container.servlet.ServletContainer") != null) {
      Object application =
          Property.follow(servlet.instance(), Arrays.asList("webComponent", "application"));
      for (Object resource : Property.items(application, "abstractRootResources")) {
        addJersey1(servlet, resource, found);
      }
      return application != null;
    }
    if (Types.named(servlet.type, "server.servlet.HttpServletDispatcher") != null) {
      Object registry =
          Property.follow(
              servlet.instance(),
              Arrays.asList("servletContainerDispatcher", "dispatcher", "registry"));
      Property.entries(registry, "bounded")
          .forEach((path, invokers) -> addResteasy(servlet, path, (Collection<?>) invokers, found));
      return registry != null;
    }
    return true;
  }

  /** Leaves out Jersey's own answers to OPTIONS and for its WADL. */
  static @Nullable Class<?> endpointClass(@Nullable Object type) {
    if (!(type instanceof Class)) {
      return null;
    }
    String name = ((Class<?>) type).getName();
    return name.startsWith(JERSEY) || name.startsWith(JERSEY_1) ? null : (Class<?>) type;
  }

  private static @Nullable Object jerseyModel(@Nullable Object application) {
    if (application == null) {
      return null;
    }
    try {
      ClassLoader loader = application.getClass().getClassLoader();
      Class<?> service = Class.forName(JERSEY + "server.ExtendedResourceContext", false, loader);
      Object injector = Property.read(application, "injectionManager");
      // Before 2.26, Jersey uses HK2 directly.
      Object resources =
          injector != null
              ? Class.forName(JERSEY + "internal.inject.InjectionManager", false, loader)
                  .getMethod("getInstance", Class.class)
                  .invoke(injector, service)
              : Class.forName("org.glassfish.hk2.api.ServiceLocator", false, loader)
                  .getMethod("getService", Class.class, Annotation[].class)
                  .invoke(Property.read(application, "serviceLocator"), service, new Annotation[0]);
      return resources == null ? null : Property.read(resources, "resourceModel");
    } catch (ReflectiveOperationException failure) {
      throw Types.unchecked(failure);
    }
  }

  private static void addJersey(
      MappedServlet servlet, String parent, Object resource, List<DeclaredEndpoint> found) {
    String path = parent + "/" + Property.read(resource, "path");
    for (Object method : Property.items(resource, "resourceMethods")) {
      Object type = Property.follow(method, Arrays.asList("invocable", "handler", "handlerClass"));
      Object called = Property.follow(method, Arrays.asList("invocable", "handlingMethod"));
      Object verb = Property.read(method, "httpMethod");
      add(
          servlet,
          path,
          type,
          called,
          verb == null ? Collections.emptyList() : Collections.singleton(verb),
          found);
    }
    for (Object child : Property.items(resource, "childResources")) {
      addJersey(servlet, path, child, found);
    }
  }

  private static void addJersey1(
      MappedServlet servlet, Object resource, List<DeclaredEndpoint> found) {
    for (String methods : Arrays.asList("resourceMethods", "subResourceMethods")) {
      for (Object method : Property.items(resource, methods)) {
        add(
            servlet,
            jersey1Path(resource) + jersey1Path(method),
            Property.read(resource, "resourceClass"),
            Property.read(method, "method"),
            Collections.singleton(String.valueOf(Property.read(method, "httpMethod"))),
            found);
      }
    }
  }

  private static String jersey1Path(Object resourceOrMethod) {
    Object path = Property.follow(resourceOrMethod, Arrays.asList("path", "value"));
    return path == null ? "" : "/" + path;
  }

  private static void addResteasy(
      MappedServlet servlet, Object path, Collection<?> invokers, List<DeclaredEndpoint> found) {
    for (Object invoker : invokers) {
      Object type = Property.read(invoker, "resourceClass");
      add(
          servlet,
          path,
          type,
          Property.read(invoker, "method"),
          Property.items(invoker, "httpMethods"),
          found);
    }
  }

  private static void add(
      MappedServlet servlet,
      Object path,
      @Nullable Object resourceClass,
      @Nullable Object method,
      Collection<?> verbs,
      List<DeclaredEndpoint> found) {
    Class<?> type = endpointClass(resourceClass);
    if (type != null && method instanceof Method) {
      List<String> uris = servlet.urisOf(DeclaredEndpoint.asRulePattern(path));
      found.add(new DeclaredEndpoint(KIND, type, ((Method) method).getName(), verbs, uris));
    }
  }
}
