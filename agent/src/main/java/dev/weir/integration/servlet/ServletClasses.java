package dev.weir.integration.servlet;

import dev.weir.http.Handler;
import dev.weir.inventory.DeclaredEndpoint;
import dev.weir.reflect.Types;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Knows which servlets are endpoints, and which of their methods answers a verb. */
final class ServletClasses implements Router {
  private static final String SERVICE = "service";
  private static final List<String> VERB_METHODS =
      Arrays.asList(
          "doGet", "doHead", "doPost", "doPut", "doPatch", "doDelete", "doOptions", "doTrace");

  /** How the names of the containers' servlets for files and errors end. */
  private static final String OF_CONTAINERS =
      "(catalina\\.servlets|undertow\\.servlet\\.handlers)\\.DefaultServlet"
          + "|jetty\\.(ee\\d+\\.)?servlet\\.((Default|Resource|NoJsp)Servlet|Servlet(Holder|Handler)\\$\\w+)";

  // These hold JDK types only; see Property. The first is empty for a servlet that is no endpoint.
  private final ClassValue<Map<String, String>> methodsByVerb;
  private final ClassValue<String> names;

  ServletClasses(List<ServletFramework> frameworks) {
    StringJoiner ends = new StringJoiner("|", "(", ")$").add(OF_CONTAINERS);
    frameworks.forEach(framework -> framework.dispatchers().forEach(ends::add));
    Predicate<String> noEndpoint = Pattern.compile(ends.toString()).asPredicate();
    methodsByVerb =
        new ClassValue<Map<String, String>>() {
          @Override
          protected Map<String, String> computeValue(Class<?> type) {
            return Types.isA(type, noEndpoint) ? Collections.emptyMap() : methodsByVerb(type);
          }
        };
    names =
        new ClassValue<String>() {
          @Override
          protected String computeValue(Class<?> type) {
            return frameworks.stream()
                .map(framework -> framework.pageOf(type))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Types.ownName(type));
          }
        };
  }

  @Override
  public @Nullable Handler name(Object servlet, Object request, String verb) {
    Map<String, String> methods = methodsByVerb.get(servlet.getClass());
    if (methods.isEmpty()) {
      return null;
    }
    String name = names.get(servlet.getClass());
    return new Handler(kindOf(name), name, methods.getOrDefault(verb, SERVICE), null);
  }

  /** A plain servlet has an endpoint for each verb that it implements, or else one for all. */
  void list(AppScan scan) {
    for (MappedServlet servlet : scan.servlets) {
      String name = names.get(servlet.type);
      verbsByMethod(servlet.type)
          .forEach(
              (method, verb) -> {
                List<String> verbs =
                    verb.isEmpty() ? Collections.emptyList() : Collections.singletonList(verb);
                scan.found.add(
                    new DeclaredEndpoint(kindOf(name), name, method, verbs, servlet.uris()));
              });
    }
  }

  private static String kindOf(String name) {
    return name.startsWith("/") ? "jsp" : "servlet";
  }

  /** The servlet's endpoints, each with its verb, or with "" if it answers them all. */
  private Map<String, String> verbsByMethod(Class<?> servlet) {
    Map<String, String> methods = methodsByVerb.get(servlet);
    Map<String, String> verbs = new HashMap<>();
    methods.forEach(
        (verb, method) -> {
          if (method.equalsIgnoreCase("do" + verb)) {
            verbs.put(method, verb);
          }
        });
    return verbs.isEmpty() && !methods.isEmpty() ? Collections.singletonMap(SERVICE, "") : verbs;
  }

  private static Map<String, String> methodsByVerb(Class<?> servlet) {
    Map<String, String> methods = new HashMap<>();
    for (Class<?> type = servlet;
        type != null && !type.getName().endsWith("servlet.http.HttpServlet");
        type = type.getSuperclass()) {
      for (String name : verbMethodsOf(type)) {
        methods.put(name.substring("do".length()).toUpperCase(Locale.ROOT), name);
      }
    }
    methods.putIfAbsent("HEAD", methods.getOrDefault("GET", SERVICE));
    return methods;
  }

  private static List<String> verbMethodsOf(Class<?> type) {
    try {
      return Arrays.stream(type.getDeclaredMethods())
          .filter(method -> method.getParameterCount() == 2)
          .map(Method::getName)
          .filter(VERB_METHODS::contains)
          .collect(Collectors.toList());
    } catch (LinkageError someSignatureNamesAnAbsentClass) {
      return VERB_METHODS;
    }
  }
}
