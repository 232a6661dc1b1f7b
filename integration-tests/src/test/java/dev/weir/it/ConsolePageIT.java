package dev.weir.it;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Await;
import dev.weir.it.harness.Chromium;
import dev.weir.it.harness.ConsolePage;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Loopback;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Someone on call uses the console's page, in a real browser. */
@Tag("slow")
class ConsolePageIT {
  private static final String ADMIN = "admin-token-of-the-test";
  private static final String VIEWER = "viewer-token-of-the-test";
  private static final String ENDPOINT = "stock.ReportController.summary";
  private static final String USER = "<script>alert(1)</script>";
  private static final Request REPORT = get("/report").as(USER);
  private static final String NO_RULES = "rules: []";

  @AutoClose private static final Chromium CHROMIUM = new Chromium();

  private final int port = Loopback.freePort();

  @Test
  void aRuleAddedOnOneJvmBlocksOnTheOtherAndIsExplained() throws IOException {
    try (RedisServer redis = RedisServer.start()) {
      String store = "store: {url: '%s', timeout: 5s}".formatted(redis.url());
      try (App one = start(new Launch(Stacks.BOOT_1), store);
          App other = new Launch(Stacks.BOOT_1).rules("app: shop\n" + store).start();
          ConsolePage page = signedIn(ADMIN)) {
        other.log().awaitAfter(() -> protect(page), "dynamic rules changed", ENDPOINT);
        assertThat(one.statuses(REPORT)).containsExactly(200);
        assertThat(other.statuses(3, REPORT)).containsExactly(200, 429, 429);

        findInReports(page);
        unblock(page);
        Await.until(() -> passes(other), () -> "The other JVM still blocks");

        other.log().awaitAfter(() -> deleteRule(page), "dynamic rules changed");
        assertThat(other.statuses(3, REPORT)).containsOnly(200);
      }
    }
  }

  @Test
  void withoutRedisRulesAndReportsSurviveAKill() throws IOException {
    Launch launch = new Launch(Stacks.BOOT_1);
    try (App killed = start(launch, NO_RULES);
        ConsolePage page = signedIn(ADMIN)) {
      protect(page);
      assertThat(page.rows("Inventory", ENDPOINT)).containsText("2/365d per JVM");
      assertThat(killed.statuses(4, REPORT)).containsExactly(200, 200, 429, 429);
      findInReports(page);

      killed.close();
      assertThat(page.tab().locator("#banners")).containsText("The console does not answer");

      try (App restarted = start(launch, NO_RULES)) {
        page.open("Overview");
        findInReports(page);
        assertThat(restarted.statuses(3, REPORT)).containsExactly(200, 200, 429);
        unblock(page);
        assertThat(restarted.statuses(REPORT)).containsExactly(200);

        deleteRule(page);
        assertThat(restarted.statuses(3, REPORT)).containsOnly(200);
      }
    }
  }

  @Test
  void aFileRuleIsTunedAndRevertedWhileAViewerOnlyLooks() throws IOException {
    String rules = "rules: [{id: closed, uri: /a, limit: 0/s}]";
    try (App app = start(new Launch(Stacks.TOMCAT_8), rules);
        ConsolePage page = signedIn(ADMIN);
        ConsolePage viewer = signedIn("wrong")) {
      page.open("Rules");
      page.button("Tune closed").click();
      page.field("Limit").fill("ten");
      assertThat(page.field("Limit")).hasAttribute("aria-invalid", "true");
      assertThat(page.button("Save rule")).isDisabled();
      assertThat(app.statuses(get("/a"))).containsExactly(429);

      page.field("Limit").fill("1/365d");
      page.field("Lasts").selectOption("For an hour");
      page.confirm("Save rule");
      assertThat(page.rows("Effective rules", "1/365d")).containsText("until");
      assertThat(app.statuses(2, get("/a"))).containsExactly(200, 429);

      page.button("Shadow closed").click();
      page.field("Lasts").selectOption("same");
      page.confirm("Shadow");
      assertThat(page.rows("Effective rules", "1/365d")).containsText("shadow");
      assertThat(app.statuses(get("/a"))).containsExactly(200);

      page.button("Revert closed").click();
      assertThat(page.dialog()).containsText("0/s");
      page.confirm("Revert");
      assertThat(app.statuses(get("/a"))).containsExactly(429);

      assertThat(viewer.field("Token")).hasAttribute("aria-invalid", "true");
      viewer.signIn(VIEWER);
      viewer.tab().setViewportSize(360, 640);
      for (String view : new String[] {"Endpoints", "Rules", "Blocked"}) {
        viewer.open(view);
        assertThat(viewer.tab().locator(".wide td").first()).isVisible();
        assertThat(viewer.tab().locator("td button")).hasCount(0);
        assertThat(viewer.tab().evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
      }

      Files.writeString(app.rulesFile(), "rules: [{uri: /a, limit: ten}]");
      assertThat(viewer.tab().locator("#banners")).containsText("The rules file is refused");
    }
  }

  private static void protect(ConsolePage page) {
    page.open("Endpoints");
    assertThat(page.rows("Inventory", ENDPOINT).locator("[data-label=Calls]")).hasText("0");
    page.button("Protect " + ENDPOINT).click();
    page.field("Limit").fill("2/365d");
    assertThat(page.dialog()).containsText("Allows 2/365d");
    page.confirm("Save rule");
    assertThat(page.button("Tune " + ENDPOINT)).isVisible();
  }

  private static void findInReports(ConsolePage page) {
    page.open("Blocked");
    // The log is written a moment after the response.
    Await.until(
        () -> {
          page.button("Search").click();
          assertThat(page.card("Each day")).containsText(Pattern.compile("\\d rejected"));
          return page.card("Each day").textContent().contains("2 rejected");
        },
        () -> "Not in the log: " + page.card("Rejections").textContent());
    page.field("User, address or key").fill(USER);
    page.button("Search").click();
    assertThat(rejected(page.rows("By user", USER))).hasText("2");
    assertThat(rejected(page.rows("By rule", ENDPOINT))).hasText("2");
    assertThat(rejected(page.rows("By day", "-"))).hasText("2");
    assertThat(page.rows("Rejections", USER).first()).containsText("rate: 2/365d");
    assertThat(page.tab().locator("body script")).hasCount(0);

    Download csv = page.tab().waitForDownload(() -> page.button("Download CSV").click());
    assertThat(csv.path()).content().contains(USER, ENDPOINT);
  }

  private static Locator rejected(Locator row) {
    return row.locator("[data-label=Rejected]");
  }

  private static void unblock(ConsolePage page) {
    page.button("Unblock " + USER).first().click();
    assertThat(page.dialog()).containsText("0 left of 2/365d");
    page.confirm("Unblock");
  }

  private static void deleteRule(ConsolePage page) {
    page.open("Rules");
    page.button("Delete " + ENDPOINT).click();
    assertThat(page.dialog()).containsText("falls under no rule");
    page.confirm("Delete");
    assertThat(page.card("Effective rules")).containsText("There are no rules");
    assertThat(page.rows("History", ENDPOINT))
        .containsText(new String[] {"delete", "unblock", "set"});
  }

  private static boolean passes(App app) {
    try {
      return app.send(REPORT).status() == 200;
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private App start(Launch launch, String more) throws IOException {
    String rules = "app: shop\nconsole: {listen: %d, token: %s, viewer-token: %s}\n%s";
    App app = launch.rules(rules.formatted(port, ADMIN, VIEWER, more)).start();
    Loopback.awaitListening(app.jvm(), port);
    return app;
  }

  private ConsolePage signedIn(String token) {
    ConsolePage page = new ConsolePage(CHROMIUM, port);
    page.signIn(token);
    return page;
  }
}
