package dev.weir.it;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.it.harness.ConsolePage.boxOf;
import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Chromium;
import dev.weir.it.harness.ConsolePage;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Someone on call searches the block log, in a real browser. */
@Tag("slow")
class BlockLogPageIT {
  private static final String TOKEN = "the-token-of-this-test";
  private static final String BOX = "User, address or key";
  private static final String TRACE_ID = "<b>7</b>";
  private static final String GUEST = "192.0.2.7";
  private static final String RULES =
      """
      app: shop
      console: {listen: '127.0.0.1:0', token: %s}
      identity: {trusted-proxies: [127.0.0.1]}
      rules:
        - {id: one, uri: /both, limit: 0/s, by: user}
        - {id: two, uri: /both, limit: 0/min, by: user, always: true}
        - {id: login, uri: /login, limit: 0/s, by: [ip, "param:username"], at: entry}
        - {id: door, uri: /door/*, limit: 0/s}
        - {id: shared, uri: /shared, limit: 0/s, by: route}
        - {id: trial, uri: /trial, limit: 0/s, mode: shadow}
      """
          .formatted(TOKEN);

  @AutoClose private static final Chromium CHROMIUM = new Chromium();
  @AutoClose private static App app;
  private static Api api;
  @AutoClose private ConsolePage page;

  @BeforeAll
  static void reject() throws IOException {
    app = new Launch(Stacks.TOMCAT_8).rules(RULES).start();
    api = Api.at(app.log(), TOKEN);
    for (int i = 0; i < 45; i++) {
      app.send(get("/door/" + i).as("carol").from("2001:db8:1111:2222:3333:4444:5555:a"));
    }
    app.statuses(4, get("/both").as("Alice").from(GUEST));
    app.statuses(
        Request.post("/login", "username=bob").from(GUEST).with("X-Request-Id", TRACE_ID),
        get("/shared"),
        get("/trial"));
    eventually(() -> assertThat(api.find("/api/blocks", "rule", "trial")).isNotEmpty());
  }

  @BeforeEach
  void signIn() {
    page = new ConsolePage(CHROMIUM, api.port());
    page.signIn(TOKEN);
    page.open("Blocked");
  }

  @Test
  void oneBoxFindsAUserAKeyOrAnAddress() {
    search("alice");
    assertThat(page.card("Each day")).containsText(Pattern.compile("\\D4 rejected.* ago"));
    assertThat(rejected("By user", "Alice")).hasText("4");
    assertThat(rejected("By rule", "")).hasText(new String[] {"4", "4"});
    assertThat(page.tab()).hasURL(Pattern.compile("#blocked\\?q=alice$"));
    assertThat(page.field(BOX)).isFocused();

    search("bob");
    assertThat(page.rows("Rejections", "")).containsText(new String[] {"login"});
    search("2001:DB8:1111:2222:3333:4444:5555:000A");
    assertThat(rejected("By rule", "door")).hasText("45");

    page.tab().goBack();
    assertThat(page.field(BOX)).hasValue("bob");
  }

  @Test
  void aRowShowsItsVerbAndTraceIdAndIsFoundByBoth() {
    search(TRACE_ID);
    assertThat(page.rows("Rejections", ""))
        .containsText(new String[] {"POST /logintrace " + TRACE_ID});

    link("Rejections", "POST").click();
    assertThat(page.tab().getByText("Only the verb POST")).isVisible();
    search("");
    assertThat(page.tab()).hasURL(Pattern.compile("#blocked\\?verb=POST$"));
    assertThat(rejected("By rule", "")).hasText(new String[] {"1"});
  }

  @Test
  void aUserWhomAnEntryRuleRefusedIsNotSaidToBeUnblocked() {
    search("carol");
    assertThat(page.card("Rejections")).containsText("No row of the log matches");
    assertThat(page.card("Rejections")).containsText("its rows may name no user");
    link("Rejections", "door").click();
    assertThat(rejected("By rule", "door")).hasText("45");
  }

  @Test
  void aPageFromYesterdayFindsTodaysRows() {
    page.tab().clock().setSystemTime(Instant.now().minus(Duration.ofDays(1)).toEpochMilli());
    page.tab().reload();
    assertThat(page.field(BOX)).isVisible();
    page.tab().clock().setSystemTime(Instant.now().toEpochMilli());
    search("Alice");
    assertThat(rejected("By user", "Alice")).hasText("4");
  }

  @Test
  void fromLaterThanToIsAnError() {
    page.field("From").fill("2026-02-02");
    page.field("To").fill("2026-02-01");
    search("");
    assertThat(page.field("From")).hasAttribute("aria-invalid", "true");
    assertThat(page.card("Rejections")).hasCount(0);
  }

  @Test
  void linksAndFiltersGiveTheRowsThatTheyName() {
    link("By user", GUEST).click();
    assertThat(rejected("By user", "")).hasText(new String[] {"1"});

    page.open("Overview");
    link("Busiest keys", "shared").click();
    assertThat(page.rows("Rejections", "")).hasCount(1);
    assertThat(page.rows("Rejections", "")).containsText("counted as everyone");

    page.open("Blocked");
    assertThat(page.rows("By rule", "")).hasCount(6);
    page.field("Show").selectOption("Only shadow");
    search("");
    assertThat(page.rows("By rule", "")).hasCount(1);
    assertThat(page.rows("Rejections", "")).containsText("trial");
  }

  @Test
  void olderRowsComeInPlace() {
    link("Rejections", "Older →").click();
    assertThat(page.card("Rejections")).containsText("from row 21");
    assertThat(page.rows("Rejections", "/trial")).hasCount(0);
    assertThat(link("Rejections", "Older →")).isInViewport();
  }

  @Test
  void aDigestLeavesRoomForTheOtherColumns() {
    search("bob");
    assertThat(page.rows("Rejections", "")).hasCount(1);
    assertThat(boxOf(page.card("Rejections").locator("[data-label=Who]")).width).isLessThan(500);
  }

  @Test
  void aPhoneShowsWholeTablesAndUnblockEarly() {
    page.tab().setViewportSize(360, 640);
    assertThat(page.rows("By user", "2001:db8")).isVisible();
    assertThat(page.rows("Rejections", "login")).isVisible();
    String cutOff =
        "[...document.querySelectorAll('td, input')]"
            + ".filter(cell => cell.getBoundingClientRect().right > 360).length";
    assertThat(page.tab().evaluate(cutOff)).isEqualTo(0);
    assertThat(boxOf(page.card("Rejections").locator(".digest")).width).isLessThan(150);

    search("bob");
    assertThat(page.rows("Rejections", "")).hasCount(1);
    assertThat(boxOf(page.tab().locator("td button").first()).y).isLessThan(2 * 640.0);
  }

  @Test
  void onlyAWholeDownloadIsSaved() {
    Download totals = page.tab().waitForDownload(() -> page.button("CSV by user").click());
    assertThat(totals.path()).content().contains("\r\nAlice,4,0\r\n", "Total: 51 rejected");

    page.tab()
        .route(
            Pattern.compile("spreadsheet"),
            route -> route.fulfill(new Route.FulfillOptions().setBody("time,node\r\n2026")));
    page.button("Download CSV").click();
    assertThat(page.tab().locator("body")).containsText("nothing was saved");
  }

  @Test
  void aLogThatIsDownIsUnknownAndNotEmpty() throws IOException {
    try (RedisServer redis = RedisServer.start();
        App other =
            new Launch(Stacks.TOMCAT_8)
                .rules(RULES + "store: {url: '%s'}".formatted(redis.url()))
                .start();
        ConsolePage down = new ConsolePage(CHROMIUM, Api.at(other.log(), TOKEN).port())) {
      down.signIn(TOKEN);
      down.open("Blocked");
      redis.kill();
      down.field(BOX).fill("bob");
      down.button("Search").click();
      assertThat(down.card("Rejections")).containsText("Unknown.");
      assertThat(down.card("Each day")).containsText("Unknown.");
      assertThat(down.card("Each day")).not().containsText("0 rejected");
    }
  }

  private void search(String text) {
    page.field(BOX).fill(text);
    page.field(BOX).press("Enter");
  }

  private Locator rejected(String card, String row) {
    return page.rows(card, row).locator("[data-label=Rejected]");
  }

  private Locator link(String card, String text) {
    return page.card(card).locator("a").filter(new Locator.FilterOptions().setHasText(text));
  }
}
