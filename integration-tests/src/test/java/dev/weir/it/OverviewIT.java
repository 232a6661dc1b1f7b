package dev.weir.it;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.it.harness.ConsolePage.boxOf;
import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.microsoft.playwright.Locator;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Chromium;
import dev.weir.it.harness.ConsolePage;
import dev.weir.it.harness.Faketime;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Jvm;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Loopback;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the page of one JVM says of its calls, its rules file and its store. */
@Tag("slow")
class OverviewIT {
  private static final String TOKEN = "the-token-of-this-test";
  private static final String RULES =
      """
      rules:
        - {id: whole, uri: /a, limit: 1/365d, by: route}
        - {id: each, uri: /**, always: true, limit: 1/365d, by: 'header:X-Key'}
        - {id: trial, uri: /b, always: true, limit: 0/s, mode: shadow}
        - {id: second-trial, uri: /b, always: true, limit: 0/s, mode: shadow}
      """;

  @AutoClose private static final Chromium CHROMIUM = new Chromium();

  private final int port = Loopback.freePort();
  private final Api api = new Api(port, TOKEN);

  @Test
  void aCallCountsOnceAndTheFiguresFitAPhone() throws IOException {
    try (App app = start(RULES);
        ConsolePage page = signedIn()) {
      page.tab().setViewportSize(360, 640);
      assertThat(app.statuses(5, get("/a").with("X-Key", "one")))
          .containsExactly(200, 429, 429, 429, 429);
      app.send(get("/b").with("X-Key", "two"));

      assertThat(page.tab().locator(".figure strong")).hasText(new String[] {"2", "4", "1", "1"});
      assertThat(page.card("Nodes").locator("td.number")).hasText(new String[] {"2", "4"});
      JsonObject hour = api.get("/api/overview").getAsJsonObject();
      assertThat(sum(hour, "timeline", "rejected")).isEqualTo(4);
      assertThat(sum(hour, "timeline", "shadow")).isEqualTo(1);
      assertThat(sum(hour, "top_keys", "rejected")).isEqualTo(4);

      assertThat(page.card("Calls").locator(".u-value:visible")).hasCount(4);
      assertThat(page.card("Calls").locator(".u-value").last())
          .containsText(Pattern.compile("^[01]$"));
      for (Locator cell : page.tab().locator("th:visible, td:visible").all()) {
        assertThat(boxOf(cell).x + boxOf(cell).width).isLessThan(345);
      }

      app.reload(settings(RULES.replace("by: 'header:X-Key'", "by: 'header:X-Key', mode: off")));
      assertThat(app.statuses(get("/a"))).containsExactly(429);
      page.rows("Busiest keys", "whole").locator("a").click();
      assertThat(page.tab().url()).endsWith("#blocked?rule=whole");
      eventually(
          () -> {
            page.button("Search").click();
            assertThat(page.rows("Rejections", "whole").count()).isPositive();
          });
    }
  }

  @Test
  void anOpenPageFollowsTheZoneAndARestartWithAnotherStore() throws IOException {
    try (App first = start("timezone: GMT+8");
        ConsolePage page = signedIn();
        RedisServer redis = RedisServer.start()) {
      assertStartShownIn(page, "GMT+8");
      assertThat(page.tab().locator(".figures")).containsText("memory store");
      page.open("Blocked");
      assertThat(page.tab().locator("main")).containsText("GMT+08:00");
      page.open("Overview");
      for (String zone : List.of("UTC+8", "-03:30", "Asia/Kathmandu", "SystemV/YST9")) {
        first.reload(settings("timezone: '" + zone + "'"));
        assertStartShownIn(page, zone);
      }

      first.close();
      assertThat(page.tab().locator("#state")).hasText("Unknown");
      try (App second = start("timezone: UTC-5\nstore: {url: '%s'}".formatted(redis.url()))) {
        assertThat(page.rows("Nodes", ":" + second.jvm().pid())).isVisible();
        assertThat(page.tab().locator(".figures")).containsText("redis store");
        assertStartShownIn(page, "UTC-5");
      }
    }
  }

  @Test
  void aRefusedFileShowsWhatCheckPrints() throws IOException {
    try (App app = start(RULES);
        ConsolePage page = signedIn()) {
      Files.writeString(app.rulesFile(), settings("rules: [{uri: /a, limit: ten, moed: off}]"));
      List<String> printed =
          Jvm.weir(Jdk.JDK8, "check", app.rulesFile().toString()).stderr().lines().toList();
      assertThat(printed).hasSize(2);

      assertThat(page.tab().locator(".banner strong").first())
          .hasText("The rules file is refused: the last good rules stay in force");
      assertThat(page.tab().locator(".banner pre")).hasText(String.join("\n", printed));
      assertThat(api.get("/api/status").getAsJsonObject().getAsJsonArray("problems"))
          .map(JsonElement::getAsString)
          .containsAll(printed);

      app.reload(settings(""));
      assertThat(page.tab().locator("#state")).hasText("Healthy");
    }
  }

  @Test
  void whileRedisFailsTheFirstLineSaysWhatCallsGet() throws IOException {
    String rules =
        """
        store: {url: '%s', timeout: 1s, on-failure: %s}
        rules:
          - {uri: /a, limit: 1/365d}
          - {id: pay, uri: /b, limit: 1/365d, on-failure: deny}
        """;
    String title = "Redis is failing: calls go through unlimited; under pay they are refused";
    try (RedisServer redis = RedisServer.start();
        App app = start(rules.formatted(redis.url(), "allow"));
        ConsolePage page = signedIn()) {
      page.tab().setViewportSize(360, 640);
      Locator first = page.tab().locator(".banner strong").first();
      for (boolean frozen : List.of(true, false)) {
        assertThat(page.tab().locator("#state")).hasText("Healthy");
        app.log().awaitAfter(frozen ? redis::freeze : redis::kill, "ERROR", "redis: calls go thr");
        assertThat(first).hasText(title);
        assertThat(first).isInViewport();
        for (String path : List.of("/a", "/b", "/a")) {
          assertThat(app.statuses(get(path))).containsExactly(path.equals("/a") ? 200 : 503);
          assertThat(api.get("/api/status").getAsJsonObject().getAsJsonArray("banners"))
              .map(banner -> banner.getAsJsonObject().get("title").getAsString())
              .containsExactly(title);
        }
        Runnable mend = frozen ? redis::thaw : redis::restart;
        mend.run();
      }
    }
  }

  @Test
  void aJvmOlderThanAnHourShowsOnlyThatHour() throws IOException {
    Launch launch = Faketime.movable(new Launch(Stacks.TOMCAT_8));
    String rules = "rules: [{uri: /a, limit: 1/365d, by: user, at: handler}]";
    try (App app = launch.rules(settings(rules)).start()) {
      Loopback.awaitListening(app.jvm(), port);
      assertThat(app.statuses(5, get("/a").as("early"))).containsExactly(200, 429, 429, 429, 429);
      assertTheHourHolds(4, "early");

      Faketime.moveTo(launch, "+2h");
      assertTheHourHolds(0);
      assertThat(app.statuses(2, get("/a").as("late"))).containsExactly(200, 429);
      assertTheHourHolds(1, "late");
      assertThat(api.get("/api/stats").getAsJsonObject().get("total_rejected").getAsLong())
          .as("since the start")
          .isEqualTo(5);
    }
  }

  private void assertTheHourHolds(long rejected, String... keys) {
    eventually(
        () -> {
          JsonObject hour = api.get("/api/overview").getAsJsonObject();
          for (String list : List.of("timeline", "top_keys", "nodes")) {
            assertThat(sum(hour, list, "rejected")).as(list).isEqualTo(rejected);
          }
          assertThat(hour.getAsJsonArray("top_keys").asList())
              .map(key -> key.getAsJsonObject().get("key").getAsString())
              .containsExactly(keys);
        });
  }

  private void assertStartShownIn(ConsolePage page, String zone) throws IOException {
    String since = api.get("/api/status").getAsJsonObject().get("counts_since").getAsString();
    DateTimeFormatter format = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");
    assertThat(page.card("Nodes"))
        .containsText("started " + format.format(Instant.parse(since).atZone(ZoneId.of(zone))));
    assertThat(page.card("Calls").locator("canvas")).isVisible();
  }

  private static long sum(JsonObject hour, String list, String member) {
    return hour.getAsJsonArray(list).asList().stream()
        .mapToLong(item -> item.getAsJsonObject().get(member).getAsLong())
        .sum();
  }

  private String settings(String more) {
    return "console: {listen: %d, token: %s}\n%s".formatted(port, TOKEN, more);
  }

  private App start(String more) throws IOException {
    App app = new Launch(Stacks.TOMCAT_8).rules(settings(more)).start();
    Loopback.awaitListening(app.jvm(), port);
    return app;
  }

  private ConsolePage signedIn() {
    ConsolePage page = new ConsolePage(CHROMIUM, port);
    page.signIn(TOKEN);
    return page;
  }
}
