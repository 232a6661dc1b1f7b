package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.integration.servlet.Guarded;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletResponse;

class RateHeadersTest {
  private static final String AT_ENTRY = "{uri: /x, limit: 5/min}";

  @Test
  void aTighterLimitAtTheHandlerReplacesThatOfTheEntry() {
    var app = new Guarded("rules: [" + AT_ENTRY + ", {name: '*', limit: 2/min}]");
    var response = app.get(request -> {});
    assertThat(response.getHeaders(RateHeaders.LIMIT)).containsExactly("2");
    assertThat(response.getHeaders(RateHeaders.REMAINING)).containsExactly("1");
  }

  @Test
  void theyComeBackAfterAFilterResetsTheResponse() {
    var app = new Guarded("rules: [" + AT_ENTRY + "]");
    var request = Guarded.request("GET", "/x");
    var response = new MockHttpServletResponse();
    app.around(
        app.enterFilter(request, response),
        () -> {
          response.reset();
          app.around(app.enterServlet(this, request, response), () -> {});
        });
    assertThat(response.getHeader(RateHeaders.REMAINING)).isEqualTo("4");
  }
}
