package dev.weir.it;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.it.harness.Chromium;
import dev.weir.it.harness.ConsolePage;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Watched;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An operator finds who is blocked and frees them, in a real browser. */
@Tag("slow")
class BlockedNowPageIT {
  private static final String RULES =
      """
      rules:
        - {id: user, uri: /report, by: user, limit: 1/h, algorithm: sliding-window, ban: 1d}
        - {id: address, uri: /report, by: ip, at: handler, limit: 1/365d}
      """;
  private static final String CLOSED = "  - {id: closed, uri: /closed/*, limit: 0/d}";
  private static final String NOW = "Blocked now";
  private static final Request REPORT = get("/report").as("ann").from("192.0.2.1");

  @Test
  void unblockSaysWhatStillHoldsTheClient() throws IOException {
    try (Chromium chromium = new Chromium();
        Watched jvm = Watched.start(RULES + CLOSED);
        ConsolePage page = new ConsolePage(chromium, jvm.api().port())) {
      assertThat(jvm.app().statuses(2, REPORT)).containsExactly(200, 429);
      jvm.app().send(get("/closed/a").from("192.0.2.2"));
      eventually(() -> assertThat(jvm.api().get("/api/blocks").getAsJsonArray()).hasSize(3));
      page.signIn(Watched.TOKEN);
      page.open("Blocked");
      assertThat(page.rows(NOW, "Banned")).containsText("in 23 h 59 min");

      freeUnderBothRules(page);
      assertThat(page.rows("Rejections", "ann").getByRole(AriaRole.BUTTON))
          .hasText(new String[] {"Check", "Check"});
      page.button("Check ann").click();
      assertThat(page.dialog()).containsText("This rule does not block ann");
      page.button("Cancel").click();
      assertThat(jvm.app().statuses(REPORT)).containsExactly(200);

      press(page.rows(NOW, "closed"));
      press(page.dialog().locator("footer"));
      assertThat(page.dialog()).containsText("192.0.2.2 is still blocked");
      assertThat(page.dialog()).containsText("Raise the limit, or switch the rule off");
      page.button("Cancel").click();

      jvm.reload(RULES);
      page.button("Check 192.0.2.2").click();
      assertThat(page.dialog()).containsText("It was deleted and blocks nobody");
      assertThat(page.dialog()).not().containsText("/api");
      page.button("Cancel").click();

      page.field("User, address or key").fill("zoe");
      page.button("Search").click();
      assertThat(page.card(NOW)).containsText("Nobody who fits “zoe” is blocked now.");
    }
  }

  private static void freeUnderBothRules(ConsolePage page) {
    press(page.rows(NOW, "Banned"));
    assertThat(page.dialog()).containsText("free again in 23 h 59 min");
    press(page.dialog().locator("footer"));
    assertThat(page.dialog()).containsText("ann is still blocked");
    assertThat(page.dialog()).containsText("Another rule, address, holds 192.0.2.1");

    press(page.dialog());
    page.confirm("Unblock");
    assertThat(page.tab().locator("#toast")).containsText("Nothing blocks 192.0.2.1 now");
  }

  private static void press(Locator place) {
    place.getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName("Unblock")).click();
  }
}
