package dev.weir.integration.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletResponse;

class HandlerCheckpointTest {
  private final Guarded app = new Guarded("rules: [{uri: /x, limit: 5/min}]");

  @ParameterizedTest
  @ValueSource(strings = {"uri: /x, at: handler", "name: '*'"})
  void aReloadCanMakeTheHandlerMatter(String target) {
    assertThat(app.get(request -> {}).getStatus()).isEqualTo(200);
    app.load("rules: [{" + target + ", limit: 0/min}]");
    assertThat(app.get(request -> {}).getStatus()).isEqualTo(429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"uri: /**", "name: '*'"})
  void aRuleThatArrivesAfterTheEntryAppliesAtTheHandler(String target) {
    var request = Guarded.request("GET", "/x");
    var response = new MockHttpServletResponse();
    app.around(
        app.enterFilter(request, response),
        () -> {
          app.load("rules: [{" + target + ", limit: 0/min}]");
          app.around(app.enterServlet(this, request, response), () -> {});
        });
    assertThat(response.getStatus()).isEqualTo(429);
  }
}
