package dev.weir.integration.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.integration.spring.SpringHandlersTest;
import dev.weir.inventory.Endpoint;
import dev.weir.inventory.LocalInventory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.servlet.ServletContext;
import javax.servlet.ServletRegistration;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockAsyncContext;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.mock.web.MockServletContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.context.support.GenericWebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.handler.BeanNameUrlHandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

class InventoryTest {
  private static final AtomicBoolean INITIALISED = new AtomicBoolean();

  private final Guarded app = new Guarded("rules: []");
  private final LocalInventory inventory = app.requests.startInventory(true);
  private final Deployments deployments = app.checkpoints.listInto(inventory);
  private final Context context = new Context();

  static class CartServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {}

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) {}
  }

  static class LazyServlet extends HttpServlet {
    static {
      INITIALISED.set(true);
    }
  }

  @RestController
  static class ItemController {
    ItemController() {
      throw new AssertionError("a lazy bean was created");
    }

    @GetMapping({"/item/{id:\\d{1,9}}", "/files/{*path}"})
    void item() {}

    @PostMapping("/item")
    void item(String overload) {}
  }

  /** An application at {@code /shop}, and its own owner, as a container's context is. */
  static final class Context extends MockServletContext {
    private final Map<String, ServletRegistration> servlets = new HashMap<>();

    Context() {
      setContextPath("/shop");
    }

    void map(String className, String... mappings) {
      Map<String, Object> answers =
          Map.of("getName", className, "getClassName", className, "getMappings", List.of(mappings));
      servlets.put(
          className,
          (ServletRegistration)
              Proxy.newProxyInstance(
                  getClassLoader(),
                  new Class<?>[] {ServletRegistration.class},
                  (proxy, method, arguments) -> answers.get(method.getName())));
    }

    ServletContext getServletContext() {
      return this;
    }

    @Override
    public Map<String, ServletRegistration> getServletRegistrations() {
      return servlets;
    }
  }

  @Test
  void listsServletsWithTheirWholePathsAndInitialisesNone() {
    context.map(CartServlet.class.getName(), "/cart", "/basket/*", "*.do");
    context.map(LazyServlet.class.getName(), "/");
    context.map("com.acme.MissingServlet", "/missing");
    context.map(EndpointsTest.BaseServlet.class.getName());

    assertThat(describe(start()))
        .containsExactly(
            "integration.CartServlet.doGet [GET] [/shop/**/*.do, /shop/basket/**, /shop/cart]",
            "integration.CartServlet.doPost [POST] [/shop/**/*.do, /shop/basket/**, /shop/cart]",
            "integration.LazyServlet.service [] [/shop/**]");
    assertThat(INITIALISED).isFalse();
    assertThat(app.health.problems()).isEmpty();
  }

  @Test
  void listsSpringHandlersOnceTheContextRunsAndCreatesNoBean() {
    context.map(DispatcherServlet.class.getName(), "/api/*");
    try (var spring = new GenericWebApplicationContext(context)) {
      spring.registerBean(RequestMappingHandlerMapping.class);
      spring.registerBean(BeanNameUrlHandlerMapping.class);
      spring.registerBean(ItemController.class, bean -> bean.setLazyInit(true));
      spring.registerBean("/old", SpringHandlersTest.OldController.class);
      context.setAttribute(WebApplicationContext.ROOT_WEB_APPLICATION_CONTEXT_ATTRIBUTE, spring);
      assertThat(start()).isEmpty();
      spring.refresh();

      assertThat(describe(scan()))
          .containsExactly(
              "integration.ItemController.item [GET, POST]"
                  + " [/shop/api/files/**, /shop/api/item, /shop/api/item/{id}]",
              "spring.OldController.handleRequest [] [/shop/api/old]");
    }
  }

  @Test
  void callsFollowAnEndpointThatIsRenamedAndLeaveOutRejections() {
    context.map(CartServlet.class.getName(), "/cart");
    app.load("default: {limit: 2/min}");
    for (int i = 0; i < 3; i++) {
      serve(new MockHttpServletRequest(context, "GET", "/cart"), () -> {});
    }
    app.load("modules: {dev.weir: shop}");

    assertThat(scan())
        .extracting(each -> each.module + " " + each.name + " " + each.calls())
        .containsExactly("shop shop.CartServlet.doGet 2", "shop shop.CartServlet.doPost 0");
  }

  @Test
  void anAsyncCallEndsWhenItCompletes() {
    var request = new MockHttpServletRequest(context, "GET", "/cart");
    request.setAsyncSupported(true);
    serve(request, request::startAsync);
    assertThat(scan()).extracting(Endpoint::calls).containsExactly(0L);

    ((MockAsyncContext) request.getAsyncContext()).complete();
    assertThat(scan()).extracting(Endpoint::calls).containsExactly(1L);
  }

  @Test
  void anApplicationThatStopsLeavesTheListForGood() {
    context.map(CartServlet.class.getName(), "/cart");
    var request = new MockHttpServletRequest(context, "GET", "/cart");
    serve(request, () -> {});
    assertThat(scan()).hasSize(2);

    deployments.stopping(context);
    deployments.serving(request);
    assertThat(scan()).isEmpty();
  }

  @Test
  void holdsNothingOfAnApplication() {
    var gone = new WeakReference<>(deployAnother());
    for (int i = 0; i < 10 && !gone.refersTo(null); i++) {
      System.gc();
    }
    assertThat(gone.get()).isNull();
    assertThat(scan()).isEmpty();
  }

  @Test
  void anApplicationThatCannotBeReadIsReportedAndHidesNoOther() {
    var broken =
        new MockServletContext() {
          @Override
          public Map<String, ServletRegistration> getServletRegistrations() {
            throw new IllegalStateException("half deployed");
          }
        };
    deployments.serving(new MockHttpServletRequest(broken));
    context.map(CartServlet.class.getName(), "/cart");

    assertThat(start()).hasSize(2);
    assertThat(app.health.problems()).singleElement().asString().contains("half deployed");
  }

  @Test
  void warnsOfANameThatMatchesNothingUntilItIsCorrected() {
    String rules = "rules: [{name: [integration.Cart*, integration.CartServlet.%s], limit: 1/s}]";
    app.load(rules.formatted("doPots"));
    inventory.reviewRules(() -> 10_000);
    context.map(CartServlet.class.getName(), "/cart");
    start();
    inventory.reviewRules(() -> 20_000);
    assertThat(app.health.problems()).isEmpty();

    inventory.reviewRules(() -> 30_000);
    assertThat(app.health.problems())
        .singleElement()
        .asString()
        .endsWith("integration.CartServlet.doPots; the nearest is integration.CartServlet.doPost");

    app.load(rules.formatted("doPost"));
    inventory.reviewRules(() -> 30_001);
    assertThat(app.health.problems()).isEmpty();
  }

  @Test
  void warnsOfAPathOutsideEveryApplicationUntilItIsCorrected() {
    String rules = "rules: [{id: a, uri: [/sh*/a, /**, '*.do', /shop, /shop/b, %s], limit: 1/s}]";
    app.load(rules.formatted("/shopping"));
    context.map(CartServlet.class.getName(), "/cart");
    start();
    inventory.reviewRules(() -> 20_000);
    inventory.reviewRules(() -> 30_000);
    assertThat(app.health.problems())
        .singleElement()
        .asString()
        .endsWith("serves /shopping; a pattern includes the context path, such as /shop");

    app.load(rules.formatted("/shop/ping"));
    inventory.reviewRules(() -> 30_001);
    assertThat(app.health.problems()).isEmpty();
  }

  private Context deployAnother() {
    var other = new Context();
    other.map(CartServlet.class.getName(), "/cart");
    deployments.started(other);
    assertThat(scan()).hasSize(2);
    return other;
  }

  private void serve(MockHttpServletRequest request, Runnable body) {
    var response = new MockHttpServletResponse();
    app.around(app.enterServlet(new CartServlet(), request, response), body::run);
  }

  private List<Endpoint> start() {
    deployments.started(context);
    return scan();
  }

  private List<Endpoint> scan() {
    inventory.scan(() -> 0);
    return inventory.endpoints();
  }

  private static List<String> describe(List<Endpoint> endpoints) {
    return endpoints.stream().map(e -> e.name + " " + e.verbs() + " " + e.uris()).toList();
  }
}
