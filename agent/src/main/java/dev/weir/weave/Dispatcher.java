package dev.weir.weave;

import dev.weir.integration.MissingHooks;
import dev.weir.integration.api.ApiCheckpoint;
import dev.weir.integration.login.JettyCoreLogin;
import dev.weir.integration.login.JettyLogin;
import dev.weir.integration.login.TomcatLogin;
import dev.weir.integration.login.UndertowLogin;
import dev.weir.integration.method.MethodWeaver;
import dev.weir.integration.servlet.ContainerLogin;
import dev.weir.integration.servlet.Deployments;
import dev.weir.integration.servlet.LoginCheckpoint;
import dev.weir.integration.servlet.Router;
import dev.weir.integration.servlet.ServletCheckpoints;
import org.jspecify.annotations.Nullable;

/** Hands the bridge's calls to the checkpoints, which contain and report their own failures. */
final class Dispatcher extends WeirBridge {
  private static final ContainerLogin TOMCAT = new TomcatLogin();
  private static final ContainerLogin JETTY = new JettyLogin();
  private static final ContainerLogin JETTY_CORE = new JettyCoreLogin();
  private static final ContainerLogin UNDERTOW = new UndertowLogin();

  private final MissingHooks missing;
  private volatile @Nullable ServletCheckpoints checkpoints;
  private volatile @Nullable ApiCheckpoint api;
  private volatile @Nullable MethodWeaver methods;
  private volatile @Nullable Deployments deployments;

  Dispatcher(MissingHooks missing) {
    this.missing = missing;
  }

  /** Whether the container has signed somebody in where Weir could not see it. */
  boolean missesLogins() {
    ServletCheckpoints current = checkpoints;
    return current != null && current.logins().missesLogins();
  }

  void sendTo(Deployments deployments) {
    this.deployments = deployments;
  }

  void sendTo(ApiCheckpoint api) {
    this.api = api;
  }

  void sendTo(MethodWeaver methods) {
    this.methods = methods;
  }

  void sendTo(ServletCheckpoints checkpoints) {
    this.checkpoints = checkpoints;
  }

  @SuppressWarnings("NullAway") // Which operands are set depends on the site.
  @Override
  protected @Nullable Object onEnter(
      int site, Object target, Object request, Object response, Object handler) {
    if (site == Sites.METHOD_QUERY || site == Sites.METHOD) {
      return enterMethod(site, (String) target, request, response);
    }
    ServletCheckpoints current = checkpoints;
    if (current == null) {
      return null;
    }
    switch (site) {
      case Sites.FILTER:
        missing.requestSeen();
        return current.enterFilter(request, response);
      case Sites.SERVLET:
        missing.requestSeen();
        return current.enterServlet(target, request, response);
      case Sites.SPRING_HANDLER:
        return current.enterSpringHandler(request, response, handler);
      case Sites.JERSEY:
        return current.enterRouted(Router.JERSEY, target, request);
      case Sites.JERSEY_1:
        return current.enterRouted(Router.JERSEY_1, target, request);
      case Sites.RESTEASY:
        return current.enterRouted(Router.RESTEASY, target, request);
      case Sites.STRUTS:
        return current.enterRouted(Router.STRUTS, target, request);
      case Sites.MULTI_ACTION:
        return current.enterRouted(Router.MULTI_ACTION, target, request);
      case Sites.SPRING_EXCEPTION:
        return current.enterSpringException(request, response, (Throwable) handler);
      case Sites.ERROR_PAGE:
        return current.enterErrorPage((Throwable) request);
      case Sites.APP_RUNNING:
      case Sites.APP_STOPPING:
        announce(site, target);
        return null;
      case Sites.API:
        return callApi((String) target, (String) request, (double[]) response);
      default:
        return enterLogin(current.logins(), site, target, request, response);
    }
  }

  private static @Nullable Object enterLogin(
      LoginCheckpoint logins, int site, Object login, Object first, Object second) {
    switch (site) {
      case Sites.TOMCAT_LOGIN:
        return logins.enter(TOMCAT, login, first, second);
      case Sites.JETTY_LOGIN:
        return logins.enter(JETTY, login, first, second);
      case Sites.JETTY_CORE_LOGIN:
        return logins.enter(JETTY_CORE, login, first, second);
      case Sites.UNDERTOW_LOGIN:
        return logins.enter(UNDERTOW, login, first, second);
      default:
        return null;
    }
  }

  private void announce(int site, Object owner) {
    Deployments current = deployments;
    if (current == null) {
      return;
    }
    if (site == Sites.APP_RUNNING) {
      current.started(owner);
    } else {
      current.stopping(owner);
    }
  }

  private @Nullable Object callApi(String operation, String key, double[] numbers) {
    ApiCheckpoint current = api;
    return current == null ? null : current.call(operation, key, numbers);
  }

  private @Nullable Object enterMethod(int site, String method, Object owner, Object arguments) {
    MethodWeaver current = methods;
    if (current == null) {
      return null;
    }
    return site == Sites.METHOD_QUERY
        ? current.wantsArguments(method)
        : current.checkpoint().enter(method, (Class<?>) owner, (Object[]) arguments);
  }
}
