package dev.weir.integration.webflux;

import dev.weir.base.Layer;
import dev.weir.integration.Core;
import dev.weir.integration.servlet.ServletCheckpoints;
import dev.weir.integration.servlet.ServletFramework;
import dev.weir.integration.spring.SpringIntegration;
import dev.weir.inventory.LocalInventory;
import dev.weir.reflect.Types;
import dev.weir.weave.Hook;
import dev.weir.weave.Weaver;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spring WebFlux 5 to 7 on any server, and Spring Cloud Gateway. It is a servlet framework only to
 * tell the servlet's hooks to leave its requests alone.
 */
public final class WebFluxIntegration implements ServletFramework {
  private static final String TITLE = "Spring WebFlux classes";
  private static final String EXCHANGE = "L*springframework/web/server/ServerWebExchange;";
  private static final String MONO = "L*reactor/core/publisher/Mono;";
  private static final String CALLS_HANDLER = "(" + EXCHANGE + "Ljava/lang/Object;)" + MONO;
  private static final String CONTROLLER = "L*/HandlerMethod;L*/BindingContext;";
  private static final String CONTROLLER_ADAPTER =
      "reactive.result.method.annotation.RequestMappingHandlerAdapter";
  private static final String ADAPTER = "web.server.adapter.HttpWebHandlerAdapter";

  /** Before there is an exchange. */
  private static final Hook ARRIVAL =
      Hook.inClass(
          TITLE, ADAPTER, "handle", "(L*/ServerHttpRequest;L*/ServerHttpResponse;)" + MONO);

  /** Around the filters and the exception handlers. */
  private static final Hook ENTRY =
      Hook.inClass(TITLE, "web.server.handler.ExceptionHandlingWebHandler", "handle", "");

  /** Around the filters, and inside the exception handlers. */
  private static final Hook FILTERS =
      Hook.inClass(TITLE, "web.server.handler.FilteringWebHandler", "handle", "");

  private static final Hook HANDLER =
      Hook.inClass(TITLE, "HandlerAdapter", "handle", CALLS_HANDLER);
  private static final Hook ROUTE =
      Hook.inClass(TITLE, "server.support.HandlerFunctionAdapter", "handle", CALLS_HANDLER);

  /** A controller is called by the signal of the Mono that these return. */
  private static final Hook ARGUMENTS =
      Hook.inClass(
          TITLE,
          "reactive.result.method.InvocableHandlerMethod",
          "resolveArguments|getMethodArgumentValues|getMethodArgumentValuesOnScheduler",
          "");

  // These two look for an @ExceptionHandler.
  private static final Hook EXCEPTION_IN_5 =
      Hook.inClass(
          TITLE,
          CONTROLLER_ADAPTER,
          "handleException",
          "(Ljava/lang/Throwable;" + CONTROLLER + EXCHANGE + ")" + MONO);
  private static final Hook EXCEPTION =
      Hook.inClass(
          TITLE,
          CONTROLLER_ADAPTER,
          "handleException",
          "(" + EXCHANGE + "Ljava/lang/Throwable;" + CONTROLLER + ")" + MONO);

  /** In each server's response. */
  private static final Hook BODY =
      Hook.inClass("", "ServerHttpResponse", LastPiece.WRITING, "(L*/Publisher;)" + MONO);

  private static final Hook START =
      Hook.inClass("", "web.reactive.DispatcherHandler", "setApplicationContext", "");

  private volatile boolean loaded;
  private volatile boolean servletAdapterLoaded;
  private volatile @Nullable Core core;
  private volatile @Nullable FluxCheckpoints checkpoints;
  private volatile @Nullable LocalInventory inventory;

  @Override
  public List<Hook> hooks() {
    return Arrays.asList(
        ARRIVAL, ENTRY, FILTERS, HANDLER, ROUTE, ARGUMENTS, EXCEPTION_IN_5, EXCEPTION, BODY, START);
  }

  @Override
  public void classLoaded(String name) {
    if (name.endsWith(ADAPTER)) {
      loaded = true;
    } else if (name.endsWith(AdapterServlets.TYPE)) {
      servletAdapterLoaded = true;
    }
  }

  /** Reactor Netty 0.7 does not mark its threads. */
  @Override
  public boolean isEventLoop(Thread thread) {
    return thread.getName().startsWith("reactor-http-")
        || Types.named(thread.getClass(), "reactor.core.scheduler.NonBlocking") != null;
  }

  @Override
  public void start(Core started, ServletCheckpoints servlets) {
    core = started;
    servlets.logins.leaveAlone(
        request -> servletAdapterLoaded && checkpoints().adapters.serve(request));
    Weaver weaver = started.weaver;
    Layer entry = started.requests.entryHealth;
    Layer handler = started.requests.handlerHealth;
    weaver.handle(
        ARRIVAL,
        entry,
        (adapter, request, response, last) ->
            checkpoints().arrivals.arrive(adapter, request, response));
    weaver.handle(
        ENTRY,
        entry,
        (outermost, exchange, second, last) -> checkpoints().enter(outermost, exchange));
    weaver.handle(
        FILTERS, entry, (filters, exchange, second, last) -> checkpoints().watchFilters(exchange));
    Hook.Callback atHandler =
        (adapter, exchange, chosen, last) -> checkpoints().atHandler(adapter, exchange, chosen);
    weaver.handle(HANDLER, handler, atHandler);
    weaver.handle(ROUTE, handler, atHandler);
    weaver.handle(
        ARGUMENTS,
        handler,
        (method, exchange, second, last) -> checkpoints().serveController(exchange));
    weaver.handle(
        EXCEPTION_IN_5,
        handler,
        (adapter, thrown, second, exchange) -> checkpoints().controllerThrew(exchange, thrown));
    weaver.handle(
        EXCEPTION,
        handler,
        (adapter, exchange, thrown, last) -> checkpoints().controllerThrew(exchange, thrown));
    weaver.handle(
        BODY,
        started.requests.outcomeHealth,
        (response, body, second, last) -> checkpoints().writeBody(response, body));
    weaver.handle(
        START,
        entry,
        (dispatcher, context, second, last) -> {
          checkpoints().apps.add(context);
          return null;
        });
  }

  @Override
  public List<String> dispatchers() {
    return Collections.singletonList(Pattern.quote(AdapterServlets.TYPE));
  }

  @Override
  public synchronized void listEndpoints(Core started, LocalInventory into) {
    if (loaded) {
      for (Class<?> type : started.weaver.loadedClasses()) {
        SpringIntegration.bootApps(type).forEach(checkpoints().apps::add);
      }
    }
    inventory = into;
    FluxCheckpoints known = checkpoints;
    if (known != null) {
      into.add(known.apps);
    }
  }

  @Override
  public boolean checksRequests(boolean besideUnhookedServer) {
    return loaded;
  }

  /** They are made at first use, so that an app without WebFlux loads none of their classes. */
  private FluxCheckpoints checkpoints() {
    FluxCheckpoints known = checkpoints;
    return known != null ? known : makeCheckpoints();
  }

  private synchronized FluxCheckpoints makeCheckpoints() {
    FluxCheckpoints made = checkpoints;
    if (made == null) {
      made = new FluxCheckpoints(Objects.requireNonNull(core));
      checkpoints = made;
      LocalInventory listed = inventory;
      if (listed != null) {
        listed.add(made.apps);
      }
    }
    return made;
  }
}
