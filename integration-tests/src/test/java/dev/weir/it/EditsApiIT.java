package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Edits;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the server writes for an edit, and what it refuses. Each test has rules of its own. */
class EditsApiIT {
  private static final String RULES =
      """
      console: {listen: '127.0.0.1:0', token: admin-token-of-the-test, viewer-token: viewer-token-of-the-test}
      rules:
        - {id: bucket, uri: /bucket, limit: 0/s, algorithm: token-bucket, ban: 1h, count-when: {status: 200}}
        - {id: plain, uri: /plain, limit: 5/min, message: Easy}
        - {id: fixed, uri: /fixed, limit: 5/min}
        - {id: guarded, uri: /guarded, limit: 5/min}
        - {id: wide, uri: /wide/**, limit: 7/min}
        - {id: narrow, uri: /wide/narrow, limit: 5/min}
        - {id: growing, uri: /growing, limit: 0/s, by: 'header:X-Key'}
        - {id: moving, uri: /moving, limit: 5/min}
        - {id: keyed, uri: /keyed, limit: 5/min, by: 'header:X-Key'}
        - id: tiers
          uri: /tiers
          limit: 0/s
          by: 'header:X-Key'
          overrides: [{keys: [from-the-file], limit: unlimited}]
      """;

  @AutoClose private static App app;
  private static Api api;
  private static Edits edits;

  @BeforeAll
  static void start() throws IOException {
    app = new Launch(Stacks.TOMCAT_8).rules(RULES).start();
    api = Api.at(app.log(), "admin-token-of-the-test");
    edits = new Edits(api);
  }

  @Test
  void unlimitedDropsWhatItHasNoUseForUntilThereIsALimitAgain() throws IOException {
    assertThat(edits.make("{rule: bucket, set: {limit: unlimited}}")).contains("any number");
    assertThat(app.statuses(2, get("/bucket"))).containsOnly(200);

    String back = "{rule: bucket, set: {limit: '1/s, 9/min'}}";
    assertThat(edits.preview(back).toString()).contains("Ban: none → 1h", "token-bucket");
    edits.make(back);
    assertThat(edits.stored("rule.bucket")).isEqualTo("{\"limit\":[\"1/s\",\"9/min\"]}");
  }

  @Test
  void whatTheFirstReleaseCanSayIsSaidItsWay() throws IOException {
    edits.make("{rule: plain, set: {ban: 1h, concurrency: 3}}");
    edits.make("{rule: plain, set: {ban: '', message: ''}}");

    assertThat(edits.stored("rule.plain"))
        .isEqualTo("{\"concurrency\":3,\"message\":\"Too many requests, please try again later\"}");
  }

  @Test
  void aCustomerIsAddedToTheFilesAndTakenAwayAgain() throws IOException {
    edits.make("{rule: tiers, set: {customer: hunter2, customer_limit: unlimited}}");
    assertThat(app.statuses(as("hunter2"), as("from-the-file"), as("other")))
        .containsExactly(200, 200, 429);
    try (var files =
        Files.newDirectoryStream(app.rulesFile().resolveSibling("weir-data"), "dynamic-*.json")) {
      assertThat(files.iterator().next())
          .content()
          .contains("more-overrides")
          .doesNotContain("hunter2", "from-the-file");
    }

    edits.make("{rule: tiers, set: {customer: hunter2}}");
    assertThat(app.statuses(as("hunter2"), as("from-the-file"))).containsExactly(429, 200);
    assertThat(api.find("/api/dynamic", "field", "rule.tiers")).isEmpty();
  }

  @Test
  void anotherKeyNeitherShowsSecretsNorKeepsThem() throws IOException {
    api.send("PUT", "/api/dynamic/rule.keyed", "{overrides: [{keys: [swordfish], limit: 9/s}]}");
    String intent = "{rule: keyed, set: {by: user}}";

    assertThat(edits.preview(intent).toString()).contains("9/s → none").doesNotContain("swordfish");
    assertThat(edits.preview("{rule: tiers, set: {by: user}}").toString())
        .contains("would match the new key")
        .doesNotContain("from-the-file");
    edits.make(intent);

    assertThat(edits.stored("rule.keyed")).isEqualTo("{\"by\":\"user\"}");
    assertThat(api.get("/api/history").toString()).doesNotContain("swordfish");
  }

  @Test
  void aDynamicRuleOutlivesAChangeThatIsForAnHour() throws IOException {
    edits.make("{target: '/lasting', set: {limit: '4/min'}}");
    String pause = "{rule: '/lasting', set: {mode: off, lasts: hour}}";

    assertThat(edits.preview(pause).get("later").getAsString()).startsWith("Allows 4/min");
    assertThat(edits.make(pause)).contains("The rule is off. Until 20");
    assertThat(edits.stored("dynuri./lasting")).doesNotContain("expires");
  }

  @Test
  void aChangeForAnHourNamesTheLastingOnesThatEndWithIt() throws IOException {
    edits.make("{rule: guarded, set: {ban: 1h}}");

    assertThat(
            edits
                .preview("{rule: guarded, set: {mode: off, lasts: hour}}")
                .get("warnings")
                .toString())
        .contains("the earlier changes to this rule end too. Ban: 1h → none.");
  }

  @Test
  void revertingAChangeLeavesTheEndOfTheRuleBeneath() throws IOException {
    edits.make("{target: '/brief', set: {lasts: day}}");
    api.send("PUT", "/api/dynamic/rule./brief", "9/min");

    assertThat(edits.preview("{entry: 'rule./brief', remove: true}").get("changes").toString())
        .contains("Lasts: For good → Until 20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"enabled", "Enabled"})
  void whileLimitingIsOffAPreviewSaysSoAndStillNamesWhatTakesOver(String field) throws IOException {
    api.send("PUT", "/api/dynamic/" + field, "false");
    try {
      assertThat(edits.preview("{rule: narrow, set: {mode: off}}").toString())
          .contains("falls under wide (7/min", "Limiting is off");
      assertThat(edits.make("{entry: enabled, set: {on: true}}")).contains("Limiting is on");
      assertThat(api.get("/api/status").getAsJsonObject().get("enabled").getAsBoolean()).isTrue();
    } finally {
      api.send("DELETE", "/api/dynamic/" + field, "");
    }
  }

  @Test
  void aRuleThatLosesOneVerbIsSaidToLoseIt() throws IOException {
    edits.make("{target: '/verbs/**', set: {by: ip}}");
    edits.make("{target: 'POST /verbs/one', set: {by: ip, mode: shadow}}");
    edits.make("{target: 'PUT /verbs/one', set: {by: ip}}");

    assertThat(edits.preview("{target: '/verbs/one', set: {by: ip}}").get("takeover").toString())
        .contains("(GET, PATCH, DELETE) falls under this rule, instead of /verbs/** (10/min");
    assertThat(
            edits
                .preview("{target: '/verbs/two', set: {by: ip, mode: shadow}}")
                .get("takeover")
                .toString())
        .contains("falls under this rule, as well as /verbs/** (10/min")
        .doesNotContain("instead");
  }

  @Test
  void aRuleWithOverridesIsNotSaidToAllowEverything() throws IOException {
    assertThat(edits.preview("{rule: tiers, set: {limit: unlimited}}").get("after").getAsString())
        .isEqualTo("Allows any number of calls, but for its overrides.");
  }

  @Test
  void aCustomerHidesNoOverrideThatTheFileGainsLater() throws IOException {
    edits.make("{rule: growing, set: {customer: first, customer_limit: unlimited}}");
    app.reload(
        RULES.replace(
            "id: growing,", "id: growing, overrides: [{keys: [second], limit: unlimited}],"));

    for (String key : List.of("first", "second")) {
      assertThat(app.statuses(get("/growing").with("X-Key", key))).containsExactly(200);
    }
  }

  @Test
  void aRuleOnTheSameTargetUnderAnotherIdIsNamed() throws IOException {
    assertThat(edits.preview("{target: '/fixed'}").get("warnings").toString())
        .contains("The rule fixed exists already for this target (5/min per JVM");
  }

  @Test
  void aReloadAfterThePreviewStopsTheSave() throws IOException {
    String intent = "{rule: moving, set: {ban: 1h}}";
    JsonObject preview = edits.preview(intent);
    app.reload(RULES.replace("/moving, limit: 5", "/moving, limit: 6"));

    assertThat(edits.save(intent, preview).status()).isEqualTo(412);
    assertThat(edits.save("{rule: moving, set: {ban: 2h}}", edits.preview(intent)).status())
        .isEqualTo(412);
    assertThat(api.find("/api/dynamic", "field", "rule.moving")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {target: login}                                                 | target
          {target: '/a?b=c'}                                              | target
          {rule: fixed, set: {limit: ''}}                                 | limit
          {rule: fixed, set: {limit: ten, ban: 1h}}                       | limit
          {rule: fixed, set: {limit: unlimited, ban: 1h}}                 | ban
          {rule: fixed, set: {limit: '9/s', concurrency: 0}}              | concurrency
          {rule: fixed, set: {by: header, header: 'a b'}}                 | header
          {rule: fixed, set: {by: 'param:password'}}                      | by
          {rule: fixed, set: {customer: bob, customer_limit: '9/s'}}      | customer
          {rule: fixed, set: {customer: '10.0.0.1', customer_limit: ten}} | customer_limit
          {rule: fixed, set: {customer: '10.0.0.1'}}                      | customer_limit
          {rule: fixed, set: {customer_limit: '9/s'}}                     | customer
          {rule: fixed, set: {limit: '9/s', lasts: same}}                 | lasts
          """)
  void aMistakeNamesItsFieldAndIsNotSaved(String intent, String field) throws IOException {
    JsonObject preview = edits.preview(intent);

    assertThat(preview.get("error_field").toString()).isEqualTo('"' + field + '"');
    assertThat(edits.save(intent, preview).status()).isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{}",
        "{rule: a, target: b}",
        "{rule: a, set: null}",
        "{rule: a, set: {limit: []}}"
      })
  void aBodyThatIsNoEditIsRefused(String body) throws IOException {
    assertThat(api.send("POST", "/api/edits/preview", body).status()).isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{clear: [count-when]}", "{clear: [by]}", "{clear: [response]}"})
  void anEntryClearsOnlyWhatItCouldSet(String value) throws IOException {
    assertThat(api.send("PUT", "/api/dynamic/rule.fixed", value).body()).contains("cannot clear");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/api/edits", "/api/edits/preview"})
  void aViewerEditsNothing(String route) throws IOException {
    assertThat(api.as("viewer-token-of-the-test").send("POST", route, "{rule: fixed}").status())
        .isEqualTo(403);
  }

  private static Request as(String key) {
    return get("/tiers").with("X-Key", key);
  }
}
