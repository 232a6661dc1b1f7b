package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static dev.weir.it.harness.Request.post;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Connection;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Program;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import dev.weir.it.harness.Stacks;
import dev.weir.it.harness.VirtualThreads;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on every stack. The tests share one JVM for each, and keep to their own paths. */
@ParameterizedClass
@MethodSource("dev.weir.it.harness.Stacks#all")
class ConformanceIT {
  private static final String ORIGIN = "https://app.example.com";
  private static final String RULES =
      """
      rules:
        - {uri: /headers, limit: 2/h, algorithm: sliding-window}
        - uri: [/body, /spoofed, /filter-login, /api/login, /login, GET /head, /preflight]
          limit: 2/365d
        - {uri: /cors, limit: 1/365d, at: handler}
        - {uri: /by-user, limit: 2/365d, by: user}
        - {uri: "/**", limit: 1/365d, by: "header:X-Once", if-missing: skip}
        - {name: "shop.*", limit: 1/365d, by: "header:X-Once", if-missing: skip}
        - {name: [stock.ReportServlet.doGet, stock.ReportController.summary], limit: 2/365d}
        - {name: "stock.Audit*", limit: 2/365d}
        - {method: "dev.weir.fixture.site.SmsGateway#send", limit: 2/365d}
        - {uri: /do/count, limit: %d/365d}
      """;

  private static App app;

  @Parameter Program stack;

  @BeforeParameterizedClassInvocation
  static void start(Program stack) throws IOException {
    app = new Launch(stack).rules(RULES.formatted(2)).start();
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    try (App stopping = app) {
      assertThat(stopping.log().lines("[weir] ERROR")).isEmpty();
    }
  }

  @Test
  void taskForTheServersExecutorRunsOnAThreadLikeTheRequests() throws IOException {
    Response response = app.send(get("/do/workers").as("alice"));

    assertThat(response.status()).as(response.body()).isEqualTo(200);
    String[] threads = response.body().replaceAll("\\d+", "").split("\n", -1);
    assertThat(threads[1]).isNotEmpty().isEqualTo(threads[0]);
  }

  @Test
  void headersCountDownToTheRejection() throws IOException {
    long before = Instant.now().getEpochSecond();
    Response first = app.send(get("/headers"));
    Response second = app.send(get("/headers"));
    Response third = app.send(get("/headers"));

    assertThat(first.body()).isEqualTo("page");
    assertThat(first.header("X-RateLimit-Limit")).isEqualTo("2");
    assertThat(first.header("X-RateLimit-Remaining")).isEqualTo("1");
    assertThat(first.header("Retry-After")).isEmpty();
    assertThat(second.header("X-RateLimit-Remaining")).isEqualTo("0");
    assertThat(third.status()).isEqualTo(429);
    assertThat(third.header("X-RateLimit-Limit")).isEqualTo("2");
    assertThat(third.header("X-RateLimit-Remaining")).isEqualTo("0");
    assertThat(Long.parseLong(third.header("X-RateLimit-Reset")))
        .isBetween(before + 3600, Instant.now().getEpochSecond() + 3601);
    assertThat(Long.parseLong(third.header("Retry-After"))).isBetween(3400L, 3600L);
    assertThat(third.header("Cache-Control")).isEqualTo("no-store");
  }

  @Test
  void rejectionIsJsonOrHtmlAsTheClientPrefers() throws IOException {
    assertThat(app.statuses(2, get("/body"))).containsOnly(200);

    Response json = app.send(get("/body").with("Accept", "*/*"));
    assertThat(json.header("Content-Type")).startsWith("application/json");
    assertThat(json.body())
        .isEqualTo("{\"code\":20005,\"message\":\"Too many requests, please try again later\"}");

    Response html = app.send(get("/body").with("Accept", "text/html,*/*;q=0.8"));
    assertThat(html.status()).isEqualTo(429);
    assertThat(html.header("Content-Type")).startsWith("text/html");
    assertThat(html.body()).contains("<html", "Too many requests, please try again later");
  }

  @Test
  void requestThatNoRuleCoversIsUntouched() throws IOException {
    assertThat(app.statuses(5, get("/free"))).containsOnly(200);
    assertThat(app.send(get("/free")).header("X-RateLimit-Limit")).isEmpty();
  }

  @Test
  void endpointIsLimitedByItsName() throws IOException {
    assertThat(app.statuses(3, get("/report"))).containsExactly(200, 200, 429);
  }

  @Test
  void methodRuleRejectsTheRequestThatCallsIt() throws IOException {
    assertThat(app.statuses(3, get("/do/end?how=sms"))).containsExactly(200, 200, 429);
  }

  @Test
  void requestsRunOnTheKindOfThreadThatTheStackNames() throws IOException {
    assertThat(app.send(get("/do/thread")).body())
        .startsWith(stack instanceof VirtualThreads ? "VirtualThread[" : "Thread[");
  }

  @Test
  void endpointReachedByAForwardIsCheckedByItsName() throws IOException {
    assertThat(app.statuses(3, get("/do/forward-to-audit"))).containsExactly(200, 200, 429);
    assertThat(app.statuses(get("/audit"))).containsExactly(429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"forward", "include", "async"})
  void dispatchedRequestIsChargedOnce(String action) throws IOException {
    Request request = get("/do/" + action).with("X-Once", action);

    Response served = app.send(request);
    assertThat(served.status()).isEqualTo(200);
    assertThat(served.body()).isEqualTo("page");
    assertThat(served.header("X-RateLimit-Remaining")).isEqualTo("0");
    assertThat(app.statuses(request)).containsExactly(429);
  }

  @Test
  void errorPageIsNotChargedAgain() throws IOException {
    Request request = get("/do/throw").with("X-Once", "throw");

    Response served = app.send(request);
    assertThat(served.status()).isEqualTo(500);
    assertThat(served.body()).matches("page|.*Internal Server Error.*");
    assertThat(app.statuses(request)).containsExactly(429);
  }

  @Test
  void requestThatAFilterAnswersIsLimited() throws IOException {
    assertThat(app.statuses(3, post("/filter-login", "name=ann"))).containsExactly(200, 200, 429);
  }

  @Test
  void everySpellingOfAPathSharesOneCount() throws IOException {
    assertThat(app.statuses(get("/api/login"), get("/api/%6cogin"))).containsOnly(200);

    String[] spellings = {
      "/login", "/login;jsessionid=1", ";x/login", "//login", "/./login", "/%6cogin", "/login/"
    };
    for (String spelling : spellings) {
      // Some containers refuse some spellings themselves, as a path with no rule shows.
      int unlimited = app.send(get("/free" + spelling)).status();
      assertThat(app.send(get("/api" + spelling)).status())
          .as(spelling)
          .isEqualTo(unlimited == 400 ? 400 : 429);
    }
  }

  @Test
  void suffixSharesTheCountOnlyWhereItReachesTheSameHandler() throws IOException {
    int third = stack.equals(Stacks.BOOT_1) ? 429 : 200;
    assertThat(app.statuses(get("/login"), get("/login.json"), get("/login.json")))
        .containsExactly(200, 200, third);
    assertThat(app.statuses(get("/login"))).containsExactly(third);
  }

  @Test
  void getCoversHeadButNotPost() throws IOException {
    Request head = Request.of("HEAD", "/head");
    assertThat(app.statuses(get("/head"), head, head, post("/head", "a=1")))
        .containsExactly(200, 200, 429, 200);
  }

  @Test
  void preflightsAreNotCounted() throws IOException {
    Request preflight =
        Request.of("OPTIONS", "/preflight")
            .with("Origin", ORIGIN)
            .with("Access-Control-Request-Method", "POST");
    Request post = post("/preflight", "a=1");
    assertThat(app.statuses(preflight, post, preflight, post, preflight, post))
        .containsExactly(204, 200, 204, 200, 204, 429);
  }

  @Test
  void rejectionKeepsCorsHeadersAndTheConnection() throws IOException {
    Request request = post("/cors", "unread=body").with("Origin", ORIGIN);
    try (Connection connection = new Connection(app.port())) {
      assertThat(connection.send(request).status()).isEqualTo(200);

      Response rejected = connection.send(request);
      assertThat(rejected.status()).isEqualTo(429);
      assertThat(rejected.header("Access-Control-Allow-Origin")).isEqualTo(ORIGIN);
      assertThat(connection.send(get("/free")).body()).isEqualTo("page");
    }
  }

  @Test
  void forwardedAddressIsIgnoredWithNoTrustedProxy() throws IOException {
    Request request = get("/spoofed");
    assertThat(
            app.statuses(
                request.from("192.0.2.1"), request.from("192.0.2.2"), request.from("192.0.2.3")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void usersThatAFilterSignsInHaveAQuotaEach() throws IOException {
    assertThat(app.statuses(3, get("/by-user").as("ann"))).containsExactly(200, 200, 429);
    assertThat(app.statuses(3, get("/by-user").as("bob"))).containsExactly(200, 200, 429);
  }

  @Test
  void raisedLimitAppliesAtOnceAndRejectedCallsNeverRan() throws IOException {
    assertThat(app.statuses(4, get("/do/count"))).containsExactly(200, 200, 429, 429);

    app.reload(RULES.formatted(3));

    assertThat(app.send(get("/do/count")).body()).isEqualTo("3");
    assertThat(app.statuses(get("/do/count"))).containsExactly(429);
  }
}
