package dev.weir.it;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Chromium;
import dev.weir.it.harness.ConsolePage;
import dev.weir.it.harness.HostingTomcat;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Loopback;
import dev.weir.it.harness.ServletApi;
import dev.weir.it.harness.Stacks;
import dev.weir.it.harness.TlsProxy;
import dev.weir.it.harness.War;
import dev.weir.it.harness.WholeTomcat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reaching the page, signing in, reading, clicking and going back. */
@Tag("slow")
class ConsoleUseIT {
  private static final String TOKEN = "token-of-the-test";
  private static final String CONSOLE = "console: {listen: %d, token: " + TOKEN + "}";
  private static final int PORT = Loopback.freePort();

  @AutoClose private static final Chromium CHROMIUM = new Chromium();
  @AutoClose private static App portal;

  @BeforeAll
  static void start() throws IOException {
    List<War> wars = List.of(new War("portal", List.of(), List.of()));
    WholeTomcat tomcat = new WholeTomcat("9.0.117", Jdk.JDK11);
    portal =
        new Launch(new HostingTomcat(tomcat, ServletApi.JAVAX, wars))
            .rules(CONSOLE.formatted(PORT))
            .start();
    portal.log().await("Server startup in");
  }

  @Test
  void fragmentsAreFoldedAwayUntilOneIsCalled() throws IOException {
    assertThat(portal.send(get("/portal/home.jsp")).body()).contains("menu", "home", "news");
    try (ConsolePage page = atEndpoints()) {
      Locator names = page.rows("Inventory", "jsp.").locator("strong");
      assertThat(names).hasText(new String[] {"jsp.home"});
      assertThat(page.card("Inventory")).containsText("1 endpoint, 1 unprotected");
      assertThat(page.card("Inventory")).containsText("3 JSP fragments");

      page.field("Filter").fill("menu");
      assertThat(names).hasText(new String[] {"jsp.parts.menu"});
      page.field("Filter").fill("");
      page.button("Show fragments").click();
      assertThat(names).hasCount(4);
      page.button("Hide fragments").click();
      assertThat(names).hasCount(1);

      assertThat(portal.statuses(get("/portal/parts/news.jsp"))).containsExactly(200);
      assertThat(page.rows("Inventory", "jsp.parts.news")).hasCount(1);
      assertThat(new Api(PORT, TOKEN).find("/api/endpoints", "fragment", "true"))
          .extracting(endpoint -> endpoint.get("name").getAsString())
          .containsExactlyInAnyOrder("jsp.parts.menu", "jsp.WEB-INF.tile");
    }
  }

  @Test
  void figuresMoveUnderSelectedText() throws IOException {
    try (ConsolePage page = atEndpoints()) {
      callAndAwaitTheCount(page);
      page.rows("Inventory", "jsp.home").locator("strong").selectText();
      callAndAwaitTheCount(page);
      assertThat(page.tab().evaluate("getSelection().toString()")).isEqualTo("jsp.home");
    }
  }

  @Test
  void aClickOutlastsARefresh() throws IOException {
    try (ConsolePage page = atEndpoints()) {
      callAndAwaitTheCount(page);
      page.button("Protect jsp.home").hover();
      page.tab().mouse().down();
      callAndAwaitTheCount(page);
      page.tab().mouse().up();
      assertThat(page.dialog()).containsText("jsp.home");
    }
  }

  @Test
  void backClosesADialog() {
    try (ConsolePage page = atEndpoints()) {
      page.button("Protect jsp.home").click();
      assertThat(page.dialog()).isVisible();
      page.tab().goBack();
      assertThat(page.tab().locator("h1")).hasText("Overview");
      assertThat(page.dialog()).hasCount(0);
    }
  }

  @Test
  void aClosedDialogGivesTheKeyboardBack() {
    try (ConsolePage page = atEndpoints()) {
      for (int time = 0; time < 2; time++) {
        page.button("Protect jsp.home").press("Enter");
        assertThat(page.dialog()).isVisible();
        page.tab().keyboard().press("Escape");
        assertThat(page.button("Protect jsp.home")).isFocused();
      }
    }
  }

  @Test
  void aTokenIsTakenOutOfCurlyQuotesAndAnotherStrayCharacterIsNamed() {
    try (ConsolePage page = new ConsolePage(CHROMIUM, PORT)) {
      page.signIn(TOKEN.replace('-', '–'));
      assertThat(page.tab().locator(".error")).containsText("never holds the character –");
      page.signIn(" “" + TOKEN + "” ");
      assertThat(page.tab().locator("h1")).hasText("Overview");
    }
  }

  @Test
  void itWorksBehindATlsProxyAndUnderAPath(@TempDir Path folder) throws IOException {
    int port = Loopback.freePort();
    try (App app = new Launch(Stacks.TOMCAT_8).rules(CONSOLE.formatted(port)).start();
        TlsProxy proxy = new TlsProxy(folder, port);
        ConsolePage page = new ConsolePage(CHROMIUM, proxy.address())) {
      Loopback.awaitListening(app.jvm(), port);
      page.signIn(TOKEN);
      page.open("Rules");
      page.button("Add rule").click();
      page.field("Target").fill("GET /größe/*");
      page.field("Limit").fill("0/h");
      page.confirm("Save rule");
      assertThat(app.statuses(get("/gr%C3%B6%C3%9Fe/1"))).containsExactly(429);

      page.open("Blocked");
      Download csv = page.tab().waitForDownload(() -> page.button("Download CSV").click());
      assertThat(csv.path()).content().contains("time,");

      page.open("Rules");
      page.button("Delete GET /größe/*").click();
      page.confirm("Delete");
      assertThat(app.statuses(get("/gr%C3%B6%C3%9Fe/1"))).doesNotContain(429);

      app.close();
      assertThat(page.tab().locator("#banners")).containsText("The console does not answer");
      assertThat(page.tab().locator("#state")).hasText("Unknown");
    }
  }

  /** Its first call compiles it, so the page is the costliest and keeps the first row. */
  private static void callAndAwaitTheCount(ConsolePage page) throws IOException {
    Locator calls = page.rows("Inventory", "jsp.home").locator("[data-label=Calls]");
    String before = calls.textContent();
    assertThat(portal.statuses(get("/portal/home.jsp"))).containsExactly(200);
    assertThat(calls).not().hasText(before);
  }

  private static ConsolePage atEndpoints() {
    ConsolePage page = new ConsolePage(CHROMIUM, PORT);
    page.signIn(TOKEN);
    page.open("Endpoints");
    return page;
  }
}
