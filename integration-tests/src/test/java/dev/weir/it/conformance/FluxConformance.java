package dev.weir.it.conformance;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.Api;
import dev.weir.it.harness.Wire;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What Spring WebFlux and Spring Cloud Gateway are both held to, beside the suite. */
abstract class FluxConformance extends HttpServerConformance {
  static final String STARTER = "org.springframework.boot:spring-boot-starter-";
  static final String BLOCKHOUND = "io.projectreactor.tools:blockhound:1.0.13.RELEASE";
  static final String H2C = "-Dh2c=true";

  /** The flags with which the fixture reports each call that blocks an event loop. */
  static final String[] WATCHED = {
    H2C,
    "-Dblockhound=true",
    "-XX:+AllowRedefinitionToAddDeleteMethods",
    "-Djdk.attach.allowAttachSelf"
  };

  @Override
  List<String> signsOfABlockedLoop() {
    return List.of("Weir has blocked a loop");
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void bodyOfAnySizeArrivesWholeAndLeaksNoBuffer() throws IOException {
    reload(
        """
        identity: {max-body: 20KB}
        rules:
        - {uri: /do/echo, by: "json:id", limit: 1/365d, mode: shadow}
        - {uri: /unread, by: "json:id", limit: 1/365d}
        """);
    send(get("/leaks/watch"));
    for (int size : List.of(10, 15_000, 60_000)) {
      String body = "{\"id\": 1, \"pad\": \"%s\"}".formatted("0123456789".repeat(size / 10));
      try (Wire wire = inChunks("/do/echo", body)) {
        assertThat(wire.answer().body()).isEqualTo(body);
      }
      try (Wire wire = inChunks("/unread", body)) {
        assertThat(wire.answer().status()).isEqualTo(size == 10 ? 200 : size < 20_000 ? 429 : 413);
      }
    }
    try (Wire leaving = new Wire(app())) {
      leaving.post("/do/echo", "Content-Type: application/json", "Content-Length: 900").write("{");
      assertOthersAreServed();
    }
    send(get("/leaks/collect"));
    assertOthersAreServed();
    send(get("/leaks/ignore"));

    assertThat(app().jvm().stdout().text()).doesNotContain("LEAK");
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void connectionIsStillReadAfterARequestIsRejectedBehindASlowOne() throws IOException {
    reload("rules: [{uri: /behind, limit: 1/365d}]");
    assertThat(statuses(get("/behind"))).containsExactly(200);
    try (Wire wire = new Wire(app())) {
      // In one write, so that the server must queue the second request.
      wire.write(
          "GET /do/stream?ticks=1 HTTP/1.1\r\nHost: shop\r\n\r\n"
              + "GET /behind HTTP/1.1\r\nHost: shop\r\n\r\n");
      assertThat(wire.answer().status()).isEqualTo(200);
      assertThat(wire.answer().status()).isEqualTo(429);

      assertThat(wire.post("/free", "Content-Length: 0").answer().body()).isEqualTo("page");
    }
  }

  private Wire inChunks(String path, String body) throws IOException {
    Wire wire = new Wire(app());
    wire.post(path, "Content-Type: application/json", "Transfer-Encoding: chunked");
    for (int at = 0; at < body.length(); at += 7_000) {
      wire.chunk(body.substring(at, Math.min(body.length(), at + 7_000)).getBytes(UTF_8));
    }
    return wire.chunk(new byte[0]);
  }

  boolean runsOn(String text) {
    return stack().toString().contains(text);
  }

  void assertListed(String name, String... texts) {
    Api api = Api.at(app().log(), TOKEN);
    eventually(
        () -> assertThat(api.find("/api/endpoints", "name", name).toString()).contains(texts));
  }
}
