package dev.weir.weave;

import dev.weir.checkpoint.ApiCheckpoint;
import dev.weir.checkpoint.Deployments;
import dev.weir.checkpoint.RequestCheckpoints;
import dev.weir.checkpoint.Router;
import org.jspecify.annotations.Nullable;

/** Hands the bridge's calls to the checkpoints, which contain and report their own failures. */
final class Dispatcher extends WeirBridge {
  private volatile @Nullable RequestCheckpoints checkpoints;
  private volatile @Nullable ApiCheckpoint api;
  private volatile @Nullable MethodWeaver methods;
  private volatile @Nullable Deployments deployments;

  void sendTo(Deployments deployments) {
    this.deployments = deployments;
  }

  void sendTo(ApiCheckpoint api) {
    this.api = api;
  }

  void sendTo(MethodWeaver methods) {
    this.methods = methods;
  }

  void sendTo(RequestCheckpoints checkpoints) {
    this.checkpoints = checkpoints;
  }

  @SuppressWarnings("NullAway") // Which operands are set depends on the site.
  @Override
  protected @Nullable Object onEnter(
      int site, Object target, Object request, Object response, Object handler) {
    if (site == Sites.METHOD_QUERY || site == Sites.METHOD) {
      return enterMethod(site, (String) target, request, response);
    }
    RequestCheckpoints current = checkpoints;
    if (current == null) {
      return null;
    }
    switch (site) {
      case Sites.FILTER:
        return current.enterFilter(request, response);
      case Sites.SERVLET:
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
      case Sites.APP_RUNNING:
      case Sites.APP_STOPPING:
        announce(site, target);
        return null;
      case Sites.API:
        return callApi((String) target, (String) request, (double[]) response);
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
