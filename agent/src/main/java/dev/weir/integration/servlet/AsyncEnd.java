package dev.weir.integration.servlet;

import dev.weir.http.RequestEnding;
import dev.weir.reflect.Types;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * An {@code AsyncListener} of any servlet API, which tells how a request ended. A container drops
 * its listeners at each {@code startAsync}, so each one serves a single cycle.
 */
final class AsyncEnd implements InvocationHandler {
  private final RequestEnding ending;
  private volatile boolean failed;

  private AsyncEnd(RequestEnding ending) {
    this.ending = ending;
  }

  /** Whether an Error has kept it from passing an event on, which may have been the end. */
  boolean failed() {
    return failed;
  }

  static AsyncEnd listen(Object asyncContext, RequestEnding ending)
      throws ReflectiveOperationException {
    Class<?> api = Types.named(asyncContext.getClass(), "servlet.AsyncContext");
    if (api == null) {
      throw new ClassNotFoundException("the servlet API of " + asyncContext.getClass());
    }
    ClassLoader loader = api.getClassLoader();
    Class<?> listener =
        Class.forName(api.getName().replace("AsyncContext", "AsyncListener"), false, loader);
    AsyncEnd end = new AsyncEnd(ending);
    Object proxy = Proxy.newProxyInstance(loader, new Class<?>[] {listener}, end);
    api.getMethod("addListener", listener).invoke(asyncContext, proxy);
    return end;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
    try {
      return hear(proxy, method, arguments);
    } catch (Throwable e) {
      // The container must go on to its other listeners.
      failed = true;
      return null;
    }
  }

  private @Nullable Object hear(Object proxy, Method method, Object[] arguments) {
    switch (method.getName()) {
      case "onComplete":
        ending.end(null);
        return null;
      case "onTimeout":
      case "onError":
        ending.brokenOff();
        return null;
      case "equals":
        return proxy == arguments[0];
      case "hashCode":
        return hashCode();
      case "toString":
        return toString();
      default:
        return null;
    }
  }
}
