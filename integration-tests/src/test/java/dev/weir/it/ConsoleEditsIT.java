package dev.weir.it;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Chromium;
import dev.weir.it.harness.ConsolePage;
import dev.weir.it.harness.Edits;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An edit in the page does what its preview says. Each test has rules of its own. */
@Tag("slow")
class ConsoleEditsIT {
  private static final String TOKEN = "admin-token-of-the-test";
  private static final String RULES =
      """
      console: {listen: '127.0.0.1:0', token: admin-token-of-the-test}
      default: {limit: 900/min}
      rules:
        - {uri: POST /login, limit: 5/min, by: ip}
        - {id: strict, uri: /strict, limit: 0/s, ban: 1h, message: Go away, concurrency: 2}
        - {id: slow, uri: /slow, interval: 15s}
        - {id: shared, uri: /shared, limit: 5/min}
        - {id: partner, uri: /partner, limit: 1/365d}
        - {id: wide, uri: /wide/**, limit: 5/min}
      """;

  @AutoClose private static final Chromium CHROMIUM = new Chromium();
  @AutoClose private static App app;
  private static Api api;

  @AutoClose private ConsolePage page;

  @BeforeAll
  static void start() throws IOException {
    app = new Launch(Stacks.TOMCAT_8).rules(RULES).start();
    api = Api.at(app.log(), TOKEN);
  }

  @BeforeEach
  void openRules() {
    page = new ConsolePage(CHROMIUM, api.port());
    page.signIn(TOKEN);
    page.open("Rules");
  }

  @Test
  void addingARuleThatTheFileHasShowsItAndKeepsItsKey() throws IOException {
    add("POST /login");
    assertThat(preview()).containsText("This rule exists already, from the rules file");
    assertThat(page.field("Counted for")).hasValue("ip");
    assertThat(page.button("Save rule")).isDisabled();

    page.field("Counted for").selectOption("Each user");
    assertThat(preview()).containsText("Counted for: each address → each user");
    assertThat(preview()).containsText("To protect a login that a filter answers");
    page.field("Counted for").selectOption("Each address");
    page.field("Limit").fill("3/min");
    page.confirm("Save rule");

    assertThat(toast()).containsText("POST /login: Allows 3/min per JVM, for each address.");
    assertThat(new Edits(api).stored("rule.POST /login")).isEqualTo("{\"limit\":\"3/min\"}");
    assertThat(page.rows("History", "POST /login")).containsText("Limit: 3/min");
  }

  @Test
  void addingARuleThatIsTunedChangesWhatIsInForce() throws IOException {
    api.send("PUT", "/api/dynamic/dynuri./tuned", "{limit: 5/min, by: ip}");
    api.send("PUT", "/api/dynamic/rule./tuned", "7/min");

    add("/tuned");
    assertThat(preview()).containsText("This rule exists already, from a dynamic entry");
    page.field("Limit").fill("0/s");
    assertThat(preview()).containsText("Limit: 7/min → 0/s");
    page.confirm("Save rule");

    assertThat(app.statuses(get("/tuned"))).containsExactly(429);
  }

  @Test
  void enforcingATrialAsksHowLongItLasts() throws IOException {
    add("/trial");
    page.field("Mode").selectOption("shadow");
    page.field("Lasts").selectOption("For an hour");
    assertThat(preview()).containsText("When time is upThere is no such rule.");
    page.confirm("Save rule");
    assertThat(page.rows("Effective rules", "/trial")).containsText("until");

    page.button("Enforce /trial").click();
    assertThat(page.field("Lasts")).hasAttribute("aria-invalid", "true");
    assertThat(page.button("Enforce")).isDisabled();
    page.field("Lasts").selectOption("For good");
    page.confirm("Enforce");

    assertThat(new Edits(api).stored("dynuri./trial"))
        .contains("enforce")
        .doesNotContain("expires");
  }

  @Test
  void anExpiredEntryIsRevived() throws IOException {
    String value = "{limit: 0/s, by: ip, expires: '%s'}";
    api.send("PUT", "/api/dynamic/dynuri./old", value.formatted(Instant.now().plusSeconds(3600)));
    try (var files =
        Files.newDirectoryStream(app.rulesFile().resolveSibling("weir-data"), "dynamic-*.json")) {
      var file = files.iterator().next();
      Files.writeString(
          file, Files.readString(file).replaceAll("expires: '\\d{4}", "expires: '2020"));
    }
    assertThat(page.rows("Entries not in force", "/old")).containsText("It has expired");
    assertThat(app.statuses(get("/old"))).containsExactly(200);

    page.button("Revive /old").click();
    assertThat(preview()).containsText("Lasts: For an hour");
    page.confirm("Revive");

    assertThat(app.statuses(get("/old"))).containsExactly(429);
  }

  @Test
  void theFilesFieldsAreCleared() throws IOException {
    tune("strict");
    for (String label : List.of("Ban", "Message", "Calls at once")) {
      page.field(label).fill("");
    }
    assertThat(preview()).containsText("Ban: 1h → none");
    page.confirm("Save rule");

    var refused = app.send(get("/strict"));
    assertThat(refused.body()).contains("Too many requests");
    assertThat(refused.header("Retry-After")).isEqualTo("1");
    assertThat(api.find("/api/rules", "id", "strict").get(0).keySet())
        .doesNotContain("ban", "concurrency");
  }

  @Test
  void anIntervalsNewAlgorithmIsShownAndMistakesAreMarked() {
    tune("slow");
    page.field("Limit").fill("1,000/min");
    assertThat(page.field("Limit")).hasAttribute("aria-invalid", "true");
    assertThat(page.dialog()).containsText("no thousands separator");

    page.field("Limit").fill("1000/min");
    assertThat(preview()).containsText("Algorithm: sliding-window → fixed-window");
    page.field("Ban").fill("long");
    assertThat(page.field("Ban")).hasAttribute("aria-invalid", "true");
    assertThat(page.field("Limit")).hasAttribute("aria-invalid", "false");
    assertThat(page.button("Save rule")).isDisabled();
  }

  @Test
  void aMessageIsOnlyText() {
    add("*.do");
    page.field("Message").fill("No keys: overrides are \"off\"");
    assertThat(preview()).containsText("Path: *.do");
    page.confirm("Save rule");

    tune("*.do");
    assertThat(page.field("Message")).hasValue("No keys: overrides are \"off\"");
    page.field("Limit").fill("7/min");
    page.confirm("Save rule");
    assertThat(page.rows("History", "*.do").first()).containsText("Limit: 10/min → 7/min");

    page.field("Filter").fill(".DO");
    assertThat(page.rows("Effective rules", "")).hasCount(1);
    page.button("Delete *.do").click();
    assertThat(preview()).containsText("A call to *.do falls under default (900/min per JVM");
    page.confirm("Delete");
    assertThat(page.rows("History", "*.do").first()).containsText("was deleted (Limit: 7/min;");
  }

  @Test
  void oneCustomerOfAHeaderGetsAHigherLimit() throws IOException {
    tune("partner");
    page.field("Counted for").selectOption("Each value of a header");
    assertThat(page.field("Header")).hasAttribute("aria-invalid", "true");
    page.field("Header").fill("X-Api-Key");
    page.field("Customer").fill("hunter2");
    page.field("Customer's limit").fill("3/365d");
    assertThat(preview()).containsText("none → 3/365d");
    page.confirm("Save rule");

    Request call = get("/partner");
    assertThat(app.statuses(4, call.with("X-Api-Key", "hunter2")))
        .containsExactly(200, 200, 200, 429);
    assertThat(app.statuses(2, call.with("X-Api-Key", "other"))).containsExactly(200, 429);
    assertThat(page.rows("History", "partner")).containsText("Limit for sha256:");
    assertThat(page.tab().content()).doesNotContain("hunter2");
  }

  @Test
  void anotherOperatorsChangeIsShownAndMineIsKept() throws IOException {
    tune("shared");
    page.field("Limit").fill("9/min");
    assertThat(page.button("Save rule")).isEnabled();
    new Edits(api).make("{rule: shared, set: {ban: 10min}}");

    page.button("Save rule").click();
    assertThat(page.dialog()).containsText("Nothing was saved");
    assertThat(preview()).containsText("Changed by someone else meanwhileBan: none → 10min");
    assertThat(page.field("Limit")).hasValue("9/min");
    page.confirm("Save rule");

    assertThat(new Edits(api).stored("rule.shared")).contains("9/min", "10min");
  }

  @Test
  void nothingCanBeSavedUntilItsPreviewIsShown() {
    tune("wide");
    page.field("Limit").fill("6/min");
    assertThat(page.button("Save rule")).isEnabled();
    List<Route> held = new ArrayList<>();
    page.tab().route("**/edits/preview", held::add);

    page.field("Limit").fill("7/min");
    page.tab().waitForCondition(() -> !held.isEmpty());
    assertThat(page.button("Save rule")).isDisabled();

    held.get(0).resume();
    assertThat(page.button("Save rule")).isEnabled();
    assertThat(preview()).containsText("Limit: 5/min → 7/min");
  }

  @Test
  void switchingARuleOffNamesTheDefault() {
    page.button("Switch off wide").click();

    assertThat(preview()).containsText("A call to /wide/** falls under default (900/min per JVM");
  }

  @Test
  void theSwitchSaysThatTheFileHasItOff() throws IOException {
    page.button("Switch off limiting").click();
    assertThat(preview()).containsText("AfterLimiting is off: every call goes through.");
    page.confirm("Switch off");
    app.reload("enabled: false\n" + RULES);
    try {
      page.button("Switch on limiting").click();
      assertThat(preview()).containsText("The rules file has it off");
      page.confirm("Switch on");
      assertThat(toast()).containsText("Limiting is off: every call goes through. The rules file");
    } finally {
      app.reload(RULES);
      api.send("DELETE", "/api/dynamic/enabled", "");
    }
  }

  private void add(String target) {
    page.button("Add rule").click();
    page.field("Target").fill(target);
  }

  private void tune(String rule) {
    page.button("Tune " + rule).click();
  }

  private Locator preview() {
    return page.card("Preview");
  }

  private Locator toast() {
    return page.tab().locator("#toast");
  }
}
