package dev.weir.it.conformance;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static dev.weir.it.harness.Request.post;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.OpenCall;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How requests end. A request picks its rule by sending that rule's header. */
interface OutcomeChecks extends Checks {
  String RULES =
      """
      - {id: guesses, uri: /do/sign-in, by: "header:X-Guesses", if-missing: skip,
         limit: 5/365d, count-when: {status: 401}}
      - {id: reset, uri: /do/sign-in, by: "header:X-Reset", if-missing: skip,
         limit: 3/365d, count-when: {status: 401}, reset-when: {status: 200}}
      - {id: ban, uri: /do/sign-in, by: "header:X-Ban", if-missing: skip,
         limit: 1/1h, algorithm: sliding-window, count-when: {status: 401}, ban: 2d}
      - {id: failures, uri: /do/end*, by: "header:X-Failures", if-missing: skip, limit: 9/365d,
         count-when: {status: 401, redirect: "*error*", exception: java.lang.IllegalArgumentException}}
      - {id: crashes, uri: /do/end*, by: "header:X-Crashes", if-missing: skip,
         limit: 9/365d, count-when: {status: 500}}
      - {id: places, uri: /do/end*, by: "header:X-Places", if-missing: skip, concurrency: 2}
      - {method: "dev.weir.fixture.site.SmsGateway#send", limit: 0/s, message: No more messages}
      """;

  @Test
  default void parallelGuessesCannotOutrunTheLimitAndCorrectLoginsAreFree() throws Exception {
    assertThat(statuses(20, signIn("right", "X-Guesses"))).containsOnly(200);
    awaitCounted(signIn("right", "X-Guesses"), 0);
    int before = Integer.parseInt(send(get("/do/sign-ins")).body());

    List<Response> guesses = sendAtOnce(100, signIn("wrong", "X-Guesses"));

    assertThat(guesses).filteredOn(response -> response.status() == 401).hasSize(5);
    assertThat(guesses).filteredOn(response -> response.status() == 429).hasSize(95);
    assertThat(send(get("/do/sign-ins")).body()).isEqualTo("" + (before + 5));
  }

  @Test
  default void successClearsTheFailuresButARejectionDoesNot() throws IOException {
    Request wrong = signIn("wrong", "X-Reset");
    Request right = signIn("right", "X-Reset");
    assertThat(statuses(wrong, wrong, right, wrong, wrong, wrong, right, right))
        .containsExactly(401, 401, 200, 401, 401, 401, 429, 429);
  }

  @Test
  default void keyThatGoesOverItsLimitWaitsOutTheBan() throws IOException {
    assertThat(statuses(2, signIn("wrong", "X-Ban"))).containsExactly(401, 429);

    Response banned = send(signIn("right", "X-Ban"));
    assertThat(banned.status()).isEqualTo(429);
    assertThat(Long.parseLong(banned.header("Retry-After"))).isBetween(172_000L, 172_800L);
  }

  @Test
  default void appThatCatchesTheRejectionKeepsItsAnswer() throws IOException {
    Response response = send(end("sms-caught"));
    assertThat(response.status()).isEqualTo(200);
    assertThat(response.body()).isEqualTo("queued");
  }

  @ParameterizedTest
  @CsvSource({"ok, 0", "send-error, 1", "exception, 1", "async-ok, 0", "async-401, 1"})
  default void endingIsCountedOnlyIfTheRuleNamesIt(String how, int counted) throws IOException {
    send(end(how).with("X-Failures", how));
    awaitCounted(end("ok").with("X-Failures", how), counted);
  }

  @Test
  default void redirectIsCountedWhereTheRuleNamesIt() throws IOException {
    assume(Feature.REDIRECTS);
    endingIsCountedOnlyIfTheRuleNamesIt("redirect", 1);
  }

  @Test
  default void escapingExceptionIsStatus500() throws IOException {
    assertCrashes("exception");
  }

  @ParameterizedTest
  @ValueSource(strings = {"end?how=sms", "end?how=sms-wrapped"})
  default void rejectedMethodGivesTheRulesResponseAndNoStackTrace(String action)
      throws IOException {
    Response response = send(get("/do/" + action).with("X-Places", "sms"));

    assertThat(response.status()).isEqualTo(429);
    assertThat(response.body()).isEqualTo("{\"code\":20005,\"message\":\"No more messages\"}");
    assertThat(app().log().text() + app().jvm().stdout().text())
        .doesNotContain("RateLimitedException");
  }

  @Test
  default void requestsGiveTheirPlacesBackHoweverTheyEnd() throws IOException {
    for (String how : List.of("ok", "send-error", "exception", "async-ok", "async-401", "sms")) {
      send(end(how).with("X-Places", "endings"));
    }
    assertBothPlacesAreFree("endings");
  }

  default void assertCrashes(String how) throws IOException {
    assertThat(statuses(end(how).with("X-Crashes", how))).containsExactly(500);
    awaitCounted(end("ok").with("X-Crashes", how), 1);
  }

  default void assertBothPlacesAreFree(String key) throws IOException {
    Request probe = end("ok").with("X-Places", key);
    Request held = end("async-hold").with("X-Places", key);
    awaitStatus(probe, 200);
    try (OpenCall first = hold(held, 1)) {
      awaitStatus(probe, 200);
      try (OpenCall second = hold(held, 2)) {
        assertThat(statuses(probe)).containsExactly(429);
        release();
        release();
        assertThat(List.of(first.answer().body(), second.answer().body())).containsOnly("resumed");
      }
    }
  }

  /** The probe is never counted itself, but holds one permit while its headers are written. */
  default void awaitCounted(Request probe, int counted) {
    eventually(
        () -> {
          Response response = send(probe);
          int limit = Integer.parseInt(response.header("X-RateLimit-Limit"));
          assertThat(response.header("X-RateLimit-Remaining"))
              .isEqualTo("" + (limit - counted - 1));
        });
  }

  private static Request signIn(String password, String ruleHeader) {
    return post("/do/sign-in?password=" + password, "name=ann").with(ruleHeader, "ann");
  }
}
