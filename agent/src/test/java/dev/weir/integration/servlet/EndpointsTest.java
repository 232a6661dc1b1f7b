package dev.weir.integration.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.servlets.DefaultServlet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.web.servlet.DispatcherServlet;

class EndpointsTest {
  private static final String BLOCK_ALL = "rules: [{name: '*', limit: 0/min}]";

  static class BaseServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {}
  }

  static class CartServlet extends BaseServlet {
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) {}
  }

  static final class Elsewhere {
    static class CartServlet extends BaseServlet {}
  }

  @ParameterizedTest
  @CsvSource({"POST, doPost", "GET, doGet", "HEAD, doGet", "PUT, service", "MADE-UP, service"})
  void aServletIsNamedByTheMethodForTheVerb(String verb, String method) {
    var app = blocking("integration.CartServlet." + method);
    assertThat(rejectsServlet(app, new CartServlet(), verb)).isTrue();
  }

  @Test
  void dispatchersAndStaticFilesAreNotEndpoints() {
    var app = new Guarded(BLOCK_ALL);
    assertThat(rejectsServlet(app, new DispatcherServlet() {}, "GET")).isFalse();
    assertThat(rejectsServlet(app, new DefaultServlet(), "GET")).isFalse();
    assertThat(app.health.problems()).isEmpty();
  }

  @Test
  void namesFollowAReload() {
    var app = blocking("shop.*");
    assertThat(rejectsServlet(app, new CartServlet(), "GET")).isFalse();
    app.load("modules: {dev.weir: shop}\nrules: [{name: shop.*, limit: 0/min}]");
    assertThat(rejectsServlet(app, new CartServlet(), "GET")).isTrue();
  }

  @Test
  void warnsWhenTwoClassesShareAName() {
    var app = new Guarded(BLOCK_ALL);
    rejectsServlet(app, new CartServlet(), "GET");
    rejectsServlet(app, new Elsewhere.CartServlet(), "GET");
    assertThat(app.health.problems())
        .singleElement()
        .asString()
        .contains(
            CartServlet.class.getName(),
            Elsewhere.CartServlet.class.getName(),
            "integration.CartServlet.doGet");
  }

  private static Guarded blocking(String name) {
    return new Guarded("rules: [{name: " + name + ", limit: 0/min}]");
  }

  private static boolean rejectsServlet(Guarded app, Object servlet, String verb) {
    var response = new MockHttpServletResponse();
    app.around(app.enterServlet(servlet, Guarded.request(verb, "/x"), response), () -> {});
    return response.getStatus() == 429;
  }
}
