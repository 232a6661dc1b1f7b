package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Connection;
import dev.weir.it.harness.EmbeddedContainer;
import dev.weir.it.harness.HostingTomcat;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Loopback;
import dev.weir.it.harness.Response;
import dev.weir.it.harness.ServletApi;
import dev.weir.it.harness.War;
import dev.weir.it.harness.WholeTomcat;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A rejection takes the place of an answer that the app has begun to prepare. */
class ReplacedAnswerIT {
  private static final War EXPORT = new War("export", List.of("export"), List.of());
  private static final String RULES =
      """
      response: {body: 'stopped by {{rule}}', content-type: text/plain}
      store: {type: redis, url: 'redis://127.0.0.1:%d', on-failure: deny}
      rules:
        - {id: method, method: dev.weir.fixture.export.Exports#rows, limit: 0/h, store: memory}
        - {id: handler, uri: /rows/handler, at: handler, limit: 0/h, store: memory}
        - {id: entry, uri: [/rows/down, /rows/quiet], limit: 9/h, store: memory}
        - {id: down, uri: /rows/down, at: handler, limit: 9/h}
        - id: quiet
          uri: /rows/quiet
          at: handler
          limit: 0/h
          store: memory
          response: {rate-headers: none}
      """;

  @ParameterizedTest
  @MethodSource("dev.weir.it.harness.Stacks#containers")
  void nothingThatDescribedTheAppsAnswerIsLeft(EmbeddedContainer container) throws IOException {
    try (App app = new Launch(container.hosting(EXPORT)).rules(rules()).start();
        Connection client = new Connection(app.port())) {
      for (String rule : List.of("method", "handler")) {
        for (String way : List.of("labels", "compresses", "always-closes", "describes")) {
          Response response = client.send(get("/rows/" + rule + "?filter=" + way));

          assertThat(response.status()).as("%s %s", rule, way).isEqualTo(429);
          assertThat(response.body()).as("%s %s", rule, way).isEqualTo("stopped by " + rule);
          assertThat(response.header("Content-Encoding")).isIn("", "identity");
          assertThat(response.header("Content-Disposition")).isIn("", "inline");
          assertThat(response.headers())
              .doesNotContainKeys("ETag", "Last-Modified", "Expires", "X-Accel-Redirect")
              .containsEntry("Cache-Control", "no-store")
              .containsEntry("Access-Control-Allow-Origin", "*")
              .containsEntry("Link", "<a>, <b>");
        }
      }
      assertThat(app.log().lines("Exception").stream().filter(line -> !line.contains("[weir]")))
          .isEmpty();

      assertNoRateHeaders(app.send(get("/rows/down")), 503);
      assertNoRateHeaders(app.send(get("/rows/quiet")), 429);
    }
  }

  @Test
  void aJspsErrorPageDoesNotTakeARejection() throws IOException {
    WholeTomcat tomcat = new WholeTomcat("9.0.117", Jdk.JDK11);
    HostingTomcat server = new HostingTomcat(tomcat, ServletApi.JAVAX, List.of(EXPORT));
    try (App app = new Launch(server).rules(rules()).start()) {
      for (String page : List.of("rows", "outer")) {
        Response response = app.send(get("/export/" + page + ".jsp"));

        assertThat(response.status()).as(page).isEqualTo(429);
        assertThat(response.body()).as(page).isEqualTo("stopped by method");
      }
      assertThat(app.send(get("/export/broken.jsp")).body()).contains("sorry");
      assertThat(app.log().lines("SEVERE")).isEmpty();
    }
  }

  /** Nothing listens on the store's port. */
  private static String rules() {
    return RULES.formatted(Loopback.freePort());
  }

  private static void assertNoRateHeaders(Response response, int status) {
    assertThat(response.status()).isEqualTo(status);
    assertThat(response.headers())
        .containsKeys("Retry-After", "Access-Control-Allow-Origin")
        .doesNotContainKeys("X-RateLimit-Limit", "X-RateLimit-Remaining", "X-RateLimit-Reset");
  }
}
