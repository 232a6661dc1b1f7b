package dev.weir.it.conformance;

import static dev.weir.it.harness.Jdk.JDK11;
import static dev.weir.it.harness.Jdk.JDK17;
import static dev.weir.it.harness.Jdk.JDK21;
import static dev.weir.it.harness.Jdk.JDK25;
import static dev.weir.it.harness.Jdk.JDK8;
import static dev.weir.it.harness.Request.get;
import static dev.weir.it.harness.Request.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.it.harness.Connection;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.OpenCall;
import dev.weir.it.harness.Program;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.ServerProgram;
import dev.weir.it.harness.Stacks;
import dev.weir.it.harness.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spring WebFlux, on Netty and on servlet containers. */
class WebFluxIT extends FluxConformance {
  private static final String OLDEST = "2.0.0.RELEASE";
  private static final String RULES =
      """
      - {name: route.orders.id, limit: 1/365d, by: "path:id"}
      - {uri: "/files/{name}", limit: 3/365d}
      - {method: "dev.weir.fixture.flux.stock.Partner#quote", limit: 1/365d, by: "header:X-Key"}
      - {method: "dev.weir.fixture.flux.stock.Partner#note", limit: 1/365d, by: "header:X-Key"}
      - {uri: /login, limit: 1/365d, by: "param:name", at: entry}
      - {uri: /basket, limit: 1/365d, by: session}
      - {uri: /late-status, limit: 1/365d, count-when: {status: 401}, by: "query:status"}
      - {uri: /download, concurrency: 1}
      """;

  static List<Program> stacks() {
    return Stacks.versions(
        boot("3.5.16", JDK17).with(WATCHED),
        boot(OLDEST, JDK8),
        boot("2.7.18", JDK11).with(H2C),
        boot("4.2.1", JDK25).with(H2C),
        boot("3.5.16", JDK21, "tomcat").with(H2C),
        boot("3.5.16", JDK21, "jetty"));
  }

  private static ServerProgram boot(String version, Jdk jdk, String... servers) {
    Stream<String> starters =
        Stream.concat(Stream.of("webflux"), Stream.of(servers))
            .map(name -> STARTER + name + ":" + version);
    return new ServerProgram(
        "webflux/shop",
        "dev.weir.fixture.flux.stock.FluxShop",
        jdk,
        Stream.concat(starters, Stream.of(BLOCKHOUND)).toArray(String[]::new));
  }

  @Override
  public String reportName() {
    return "stock.ReportController.report";
  }

  @Override
  String rules() {
    return super.rules() + RULES;
  }

  @Override
  public Set<Feature> lacks() {
    if (runsOn("jetty") || runsOn(OLDEST)) {
      return Set.of(Feature.HTTP_2, Feature.NOTICE_OF_LEAVING);
    }
    return runsOn("tomcat") ? Set.of(Feature.NOTICE_OF_LEAVING) : Set.of();
  }

  @Test
  @Override
  public void bodyThatComesAfterItsRejectionIsNotTakenForARequest() throws IOException {
    assumeFalse(
        runsOn("jetty"),
        "Jetty closes the connection after any answer that precedes its request's body");
    super.bodyThatComesAfterItsRejectionIsNotTakenForARequest();
  }

  @Test
  void functionalRouteIsListedAndLimitedByItsPath() throws IOException {
    assumeFalse(runsOn(OLDEST), "Spring 5.0 does not tell a route's path");
    assertListed("route.orders.id", "GET", "/orders/{id}");

    assertQuotaForEach(id -> get("/orders/" + id));
  }

  @Test
  void dotsAndEncodedSlashesInAVariableShareItsCount() throws IOException {
    assumeFalse(runsOn("tomcat") || runsOn("jetty"), "A container refuses such paths");
    assertThat(statuses(get("/files/a"), get("/files/.."), get("/files/a%2Fb"), get("/files/b")))
        .containsExactly(200, 200, 200, 429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/quote", "/late-quote"})
  void monoKnowsItsRequestAndNoExceptionHandlerSeesItsRejection(String path) throws IOException {
    assertQuotaForEach(key -> get(path).with("X-Key", path + key));
  }

  @Test
  void plainMethodKnowsTheRequestWhoseBodyCameLate() throws IOException {
    List<Integer> statuses = new ArrayList<>();
    for (String key : List.of("ann", "ann", "bob")) {
      try (Wire wire = new Wire(app())) {
        wire.post("/note", "Content-Type: text/plain", "Content-Length: 2", "X-Key: " + key);
        assertOthersAreServed();
        statuses.add(wire.write("hi").answer().status());
      }
    }
    assertThat(statuses).containsExactly(200, 429, 200);
  }

  @Test
  void fieldOfAFormIsAKeyAndTheAppStillGetsTheForm() throws IOException {
    assertThat(send(post("/login", "name=c%C3%A9")).body()).isEqualTo("cé");
    assertQuotaForEach(name -> post("/login?name=decoy", "name=" + name));
  }

  @Test
  void sessionIsAKeyOnlyIfTheAppKnowsIt() throws IOException {
    Map<String, String> ids =
        Map.of("ann", send(get("/visit")).body(), "bob", send(get("/visit")).body());
    assertQuotaForEach(name -> get("/basket").with("Cookie", "SESSION=" + ids.get(name)));

    assertThat(
            statuses(
                get("/basket").with("Cookie", "SESSION=1"),
                get("/basket").with("Cookie", "SESSION=2")))
        .containsExactly(200, 429);
  }

  @Test
  void statusThatIsSetAsAnEmptyAnswerIsCommittedIsItsOutcome() throws IOException {
    assertThat(statuses(2, get("/late-status?status=401"))).containsExactly(401, 429);
  }

  @ParameterizedTest
  @CsvSource({"/late-status?status=204, 204", "/download?pieces=1, 200"})
  void fluxOfKnownLengthIsSettledBeforeItsClientHasIt(String path, int status) throws IOException {
    try (Connection kept = new Connection(app().port())) {
      assertThat(kept.send(get(path).with("X-Linger", "yes")).status()).isEqualTo(status);

      assertThat(statuses(get(path))).containsExactly(status);
    }
  }

  @Test
  void downloadKeepsItsPlaceWhileItsPiecesWaitForASlowClient() throws IOException {
    Request probe = get("/download?pieces=0");
    // More than the sockets hold, and fewer pieces than Reactor Netty asks for at once.
    try (OpenCall unread = open(get("/download?pieces=120"))) {
      unread.awaitStart();
      assertOthersAreServed();

      assertThat(statuses(probe)).containsExactly(429);
    }
    awaitStatus(probe, 200);
  }

  @Test
  void blockHoundReportsABlockedLoop() throws IOException {
    assumeTrue(runsOn("-Dblockhound"), "The stack runs without it");
    assertThat(send(get("/block")).body()).isEqualTo("slept");

    app().jvm().stdout().await("java.lang.Thread.sleep");
  }
}
