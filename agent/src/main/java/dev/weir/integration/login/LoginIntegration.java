package dev.weir.integration.login;

import dev.weir.integration.Core;
import dev.weir.integration.servlet.ContainerLogin;
import dev.weir.integration.servlet.LoginCheckpoint;
import dev.weir.integration.servlet.ServletCheckpoints;
import dev.weir.integration.servlet.ServletFramework;
import dev.weir.integration.servlet.ServletIntegration;
import dev.weir.weave.Hook;
import dev.weir.weave.Weaver;
import java.util.Arrays;
import java.util.List;

/** Hooks the step in which Tomcat, Jetty and Undertow check a password. */
public final class LoginIntegration implements ServletFramework {
  private static final String TITLE = "Container logins";

  private static final Hook TOMCAT =
      Hook.inClass(
          TITLE,
          "catalina.authenticator.AuthenticatorBase",
          "invoke",
          "(L*connector/Request;L*connector/Response;)V");

  /** Jetty 9 to 11, and Jetty 12's EE 8 and EE 9. */
  private static final Hook JETTY =
      Hook.inClass(
          TITLE,
          ".security.SecurityHandler",
          "handle",
          "(Ljava/lang/String;L*jetty/*/Request;L*servlet/http/HttpServletRequest;"
              + "L*servlet/http/HttpServletResponse;)V");

  private static final Hook JETTY_CORE =
      Hook.inClass(
          TITLE,
          "jetty.security.SecurityHandler",
          "handle",
          "(L*server/Request;L*server/Response;L*util/Callback;)Z");
  private static final Hook UNDERTOW =
      Hook.inClass(
          TITLE,
          "handlers.security.ServletAuthenticationCallHandler",
          "handleRequest",
          "(L*server/HttpServerExchange;)V");

  private volatile boolean authenticatorLoaded;

  @Override
  public List<Hook> hooks() {
    return Arrays.asList(TOMCAT, JETTY, JETTY_CORE, UNDERTOW);
  }

  /** Forks of Tomcat, such as Payara, load one of these for an app that has a login. */
  @Override
  public void classLoaded(String name) {
    if (name.endsWith("catalina.authenticator.BasicAuthenticator")
        || name.endsWith("catalina.authenticator.DigestAuthenticator")
        || name.endsWith("catalina.authenticator.FormAuthenticator")) {
      authenticatorLoaded = true;
    }
  }

  @Override
  public void start(Core core, ServletCheckpoints servlets) {
    Weaver weaver = core.weaver;
    LoginCheckpoint logins = servlets.logins;
    ContainerLogin tomcat = new TomcatLogin();
    ContainerLogin jetty = new JettyLogin();
    ContainerLogin jettyCore = new JettyCoreLogin();
    ContainerLogin undertow = new UndertowLogin();
    weaver.handle(
        TOMCAT,
        logins.health,
        (valve, request, response, last) -> logins.enter(tomcat, valve, request, response));
    weaver.handle(
        JETTY,
        logins.health,
        (handler, path, request, response) -> logins.enter(jetty, handler, request, response));
    weaver.handle(
        JETTY_CORE,
        logins.health,
        (handler, request, response, callback) ->
            logins.enter(jettyCore, handler, request, callback));
    weaver.handle(
        UNDERTOW,
        logins.health,
        (handler, exchange, second, last) -> logins.enter(undertow, handler, exchange, last));
    UnhookedLogin warning =
        new UnhookedLogin(
            weaver.woven(TITLE), weaver.woven(ServletIntegration.SERVLETS), core.health);
    core.everySecond(
        "hook review",
        () -> warning.review(core.engine.snapshot(), authenticatorLoaded || logins.missesLogins()));
  }
}
