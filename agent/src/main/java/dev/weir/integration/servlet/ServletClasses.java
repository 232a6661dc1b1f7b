package dev.weir.integration.servlet;

import dev.weir.reflect.Types;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Knows which servlets are endpoints, and which of their methods answers a verb. */
public final class ServletClasses {
  public static final String SERVICE = "service";
  private static final List<String> VERB_METHODS =
      Arrays.asList(
          "doGet", "doHead", "doPost", "doPut", "doPatch", "doDelete", "doOptions", "doTrace");

  /**
   * Servlets that serve files or hand the request on to the real endpoint, and so do their
   * subclasses. Only the end of a name is given, so that a relocated copy matches too.
   */
  private static final Pattern DISPATCHER =
      Pattern.compile(
          String.join(
              "$|",
              "springframework\\.web\\.servlet\\.DispatcherServlet",
              "jersey\\.(spi\\.container\\.)?servlet\\.ServletContainer",
              "resteasy\\.plugins\\.server\\.servlet\\.HttpServletDispatcher",
              "struts2\\.dispatcher\\.(ng\\.)?servlet\\.StrutsServlet",
              "(catalina\\.servlets|undertow\\.servlet\\.handlers)\\.DefaultServlet",
              "jetty\\.(ee\\d+\\.)?servlet\\.(Default|Resource|NoJsp)Servlet",
              "jetty\\.(ee\\d+\\.)?servlet\\.Servlet(Holder|Handler)\\$\\w+",
              "(jasper|wasp)\\.servlet\\.JspServlet$"));

  // JDK types only, kept in the class they describe; see ServletApi. Empty for no endpoint.
  private static final ClassValue<Map<String, String>> METHODS =
      new ClassValue<Map<String, String>>() {
        @Override
        protected Map<String, String> computeValue(Class<?> type) {
          return Types.isA(type, DISPATCHER.asPredicate())
              ? Collections.emptyMap()
              : methodsByVerb(type);
        }
      };

  private ServletClasses() {}

  /** The method that stands for this verb, or null if the servlet is not an endpoint. */
  static @Nullable String method(Class<?> servlet, String verb) {
    Map<String, String> methods = METHODS.get(servlet);
    return methods.isEmpty() ? null : methods.getOrDefault(verb, SERVICE);
  }

  /** The servlet's endpoints, each with its verb, or with "" if it answers them all. */
  static Map<String, String> verbsByMethod(Class<?> servlet) {
    Map<String, String> methods = METHODS.get(servlet);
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
