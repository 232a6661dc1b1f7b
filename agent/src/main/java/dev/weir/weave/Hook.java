package dev.weir.weave;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.integration.jaxrs.Jersey1Advice;
import dev.weir.integration.jaxrs.JerseyAdvice;
import dev.weir.integration.jaxrs.ResteasyAdvice;
import dev.weir.integration.jsp.ErrorPageAdvice;
import dev.weir.integration.login.JettyCoreLoginAdvice;
import dev.weir.integration.login.JettyLoginAdvice;
import dev.weir.integration.login.TomcatLoginAdvice;
import dev.weir.integration.login.UndertowLoginAdvice;
import dev.weir.integration.servlet.FilterAdvice;
import dev.weir.integration.servlet.ServletAdvice;
import dev.weir.integration.spring.MultiActionAdvice;
import dev.weir.integration.spring.SpringExceptionAdvice;
import dev.weir.integration.spring.SpringHandlerAdvice;
import dev.weir.integration.struts.StrutsAdvice;
import dev.weir.weave.WovenClasses.Kind;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;

/**
 * The framework methods that Weir advises. Each is told by its name and by how its types' names
 * end, so that javax, jakarta and relocated servlet APIs share one hook.
 */
enum Hook {
  FILTER(
      Kind.FILTERS,
      FilterAdvice.class,
      "servlet.Filter",
      "doFilter",
      "(L*servlet/ServletRequest;L*servlet/ServletResponse;L*servlet/FilterChain;)V"),
  SERVLET(
      Kind.SERVLETS,
      ServletAdvice.class,
      "servlet.Servlet",
      "service",
      "(L*servlet/ServletRequest;L*servlet/ServletResponse;)V"),
  SPRING_HANDLER(
      Kind.SPRING,
      SpringHandlerAdvice.class,
      "springframework.web.servlet.HandlerAdapter",
      "handle",
      "(L*servlet/http/HttpServletRequest;L*servlet/http/HttpServletResponse;Ljava/lang/Object;)"
          + "L*springframework/web/servlet/ModelAndView;"),
  SPRING_EXCEPTION(
      Kind.SPRING,
      SpringExceptionAdvice.class,
      "springframework.web.servlet.DispatcherServlet",
      "processHandlerException",
      "(L*servlet/http/HttpServletRequest;L*servlet/http/HttpServletResponse;Ljava/lang/Object;"
          + "Ljava/lang/Exception;)L*springframework/web/servlet/ModelAndView;"),
  MULTI_ACTION(
      Kind.SPRING,
      MultiActionAdvice.class,
      "multiaction.MultiActionController",
      "invokeNamedMethod",
      "(Ljava/lang/String;L*servlet/http/HttpServletRequest;L*servlet/http/HttpServletResponse;)"
          + "L*springframework/web/servlet/ModelAndView;"),
  JERSEY(
      Kind.JAX_RS,
      JerseyAdvice.class,
      "jersey.server.model.ResourceMethodInvoker",
      "apply",
      "(L*process/RequestProcessingContext;)L*jersey/server/ContainerResponse;"),
  JERSEY_1(
      Kind.JAX_RS,
      Jersey1Advice.class,
      "jersey.spi.dispatch.RequestDispatcher",
      "dispatch",
      "(Ljava/lang/Object;L*jersey/api/core/HttpContext;)V"),
  RESTEASY(
      Kind.JAX_RS,
      ResteasyAdvice.class,
      "resteasy.core.ResourceMethodInvoker",
      "invokeOnTargetAfterFilter",
      "(L*spi/HttpRequest;L*spi/HttpResponse;Ljava/lang/Object;)L*resteasy/specimpl/BuiltResponse;"),
  /** For a RESTEasy that lacks the method above. This one comes before the JAX-RS filters. */
  EARLY_RESTEASY(
      Kind.JAX_RS,
      ResteasyAdvice.class,
      "resteasy.core.ResourceMethodInvoker",
      "invokeOnTarget",
      "(L*spi/HttpRequest;L*spi/HttpResponse;Ljava/lang/Object;)L*resteasy/specimpl/BuiltResponse;"),
  STRUTS(
      Kind.STRUTS,
      StrutsAdvice.class,
      ".DefaultActionInvocation",
      "invokeAction",
      "(Ljava/lang/Object;L*config/entities/ActionConfig;)Ljava/lang/String;"),
  ERROR_PAGE(
      Kind.PAGES,
      ErrorPageAdvice.class,
      ".runtime.PageContextImpl",
      "handlePageException",
      "(Ljava/lang/Throwable;)V"),
  TOMCAT_LOGIN(
      Kind.LOGINS,
      TomcatLoginAdvice.class,
      "catalina.authenticator.AuthenticatorBase",
      "invoke",
      "(L*connector/Request;L*connector/Response;)V"),
  JETTY_LOGIN(
      Kind.LOGINS,
      JettyLoginAdvice.class,
      ".security.SecurityHandler",
      "handle",
      "(Ljava/lang/String;L*jetty/*/Request;L*servlet/http/HttpServletRequest;"
          + "L*servlet/http/HttpServletResponse;)V"),
  JETTY_CORE_LOGIN(
      Kind.LOGINS,
      JettyCoreLoginAdvice.class,
      "jetty.security.SecurityHandler",
      "handle",
      "(L*server/Request;L*server/Response;L*util/Callback;)Z"),
  UNDERTOW_LOGIN(
      Kind.LOGINS,
      UndertowLoginAdvice.class,
      "handlers.security.ServletAuthenticationCallHandler",
      "handleRequest",
      "(L*server/HttpServerExchange;)V");

  private final Kind kind;
  private final Class<?> advice;
  private final String typeEnd;
  private final String methodName;
  private final String descriptorEnd;
  private final Pattern descriptors;

  /** In {@code descriptor}, a star stands for the start of a type's name. */
  Hook(Kind kind, Class<?> advice, String typeEnd, String methodName, String descriptor) {
    this.kind = kind;
    this.advice = advice;
    this.typeEnd = typeEnd;
    this.methodName = methodName;
    this.descriptorEnd = descriptor.substring(descriptor.lastIndexOf('*') + 1);
    this.descriptors = Pattern.compile(Pattern.quote(descriptor).replace("*", "\\E[^;]*\\Q"));
  }

  Kind kind() {
    return kind;
  }

  Class<?> advice() {
    return advice;
  }

  /** How the name of the type that introduces this method ends. */
  String typeEnd() {
    return typeEnd;
  }

  /** Whether only the named type is advised, because many others have a method of this shape. */
  boolean inOneClass() {
    return kind == Kind.PAGES || kind == Kind.LOGINS;
  }

  /** The bytes that end a constant of every class that declares this method. */
  byte[] descriptorEnd() {
    return descriptorEnd.getBytes(US_ASCII);
  }

  /** Whether this is the hooked method, with a body to advise. */
  boolean matches(int modifiers, String name, String descriptor) {
    return name.equals(methodName)
        && (modifiers & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && (modifiers & (Modifier.STATIC | Modifier.ABSTRACT | Modifier.NATIVE)) == 0
        && descriptors.matcher(descriptor).matches();
  }
}
