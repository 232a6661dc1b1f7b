package dev.weir.it;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Attach;
import dev.weir.it.harness.Await;
import dev.weir.it.harness.Child;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Load;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import dev.weir.it.harness.Stacks;
import dev.weir.it.harness.War;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A script asks an app for about four times what its pool of connections can serve. */
class OverloadIT {
  private static final String SCRIPT = "203.0.113.9";
  private static final String CUSTOMER = "198.51.100.7";
  private static final Request REPORT = get("/report").from(SCRIPT);
  private static final Request ORDER = get("/order").from(CUSTOMER);
  private static final String STARTED = "overload: an incident has started";
  private static final String ENDED = "overload: the incident has ended";
  private static final int THREADS = 60;
  private static final int QUOTA = 1_000_000;

  @TempDir Path data;

  @Test
  void scriptIsTurnedAwayAtNoCostToItsQuotaWhileOthersAreServed() throws Exception {
    String rules =
        """
        overload: {}
        exempt: {uris: [/report/health]}
        rules:
          - {id: quota, uri: /report, limit: %d/365d}
          - {id: once, uri: /report/once, limit: 1/365d, by: "header:X-Key", ban: 1h}
        """
            .formatted(QUOTA);
    try (App app = launch().rules(settings() + rules).start()) {
      warmUp(app, get("/report").from(CUSTOMER));
      Request refusedTwice;
      Load script = flood(app, REPORT);
      Load home = new Load(app, Duration.ofMillis(50), List.of(get("/").from(CUSTOMER)));
      try (script;
          home) {
        app.log().await("WARN", STARTED, "ReportServlet");

        Response refusal = awaitRefusal(app, get("/report/once").from(SCRIPT));
        assertThat(refusal.header("Retry-After")).isIn("1", "2", "3");
        assertThat(refusal.headers().keySet()).noneMatch(name -> name.contains("RateLimit"));
        refusedTwice = awaitKeyThatIsRefusedTwice(app);
        assertServedWhileTheScriptIsRefused(app, ORDER, script);
        assertThat(app.statuses(20, get("/report/health").from(SCRIPT))).containsOnly(200);
      }
      assertThat(home.outcomes()).containsOnlyKeys("200 home");
      assertThat(script.outcomes().keySet()).allMatch(answer -> answer.matches("(?s)(200|429) .*"));

      app.log().await("INFO", ENDED, SCRIPT);
      assertThat(app.send(REPORT).header("X-RateLimit-Remaining"))
          .isEqualTo(Integer.toString(QUOTA - script.count(200) - 1));
      assertThat(app.statuses(2, refusedTwice)).containsExactly(200, 429);
      assertThat(app.sendAtOnce(8, REPORT)).extracting(Response::status).containsOnly(200);
      eventually(() -> assertThat(turnedAwayAt("/report")).isEqualTo(script.count(429)));
      assertThat(app.log().lines("[weir] ERROR")).isEmpty();
    }
  }

  @Test
  void shadowLogsTheIncidentAndRefusesNothing() throws IOException {
    try (App app = launch().rules(settings() + "overload: {mode: shadow}").start()) {
      warmUp(app, REPORT);
      Load script = flood(app, REPORT);
      try (script) {
        app.log().await("WARN", STARTED, "ReportServlet", "shadow");
        awaitMore(script, 200, 100);
      }

      app.log().await("INFO", ENDED, SCRIPT);
      assertThat(script.outcomes()).containsOnlyKeys("200 report");
    }
  }

  @Test
  void queueInAFilterIsHeldAtEntry() throws IOException {
    Request account = get("/account/7");
    try (App app = launch().rules(settings() + "overload: {}").start()) {
      warmUp(app, account.from(CUSTOMER));
      try (Load script = flood(app, account.from(SCRIPT))) {
        app.log().await("WARN", STARTED, "the filters of /account/*");

        assertServedWhileTheScriptIsRefused(app, account.from(CUSTOMER), script);
      }

      eventually(() -> assertThat(turnedAwayAt(account.path())).isPositive());
      eventually(() -> assertThat(blockLog()).allMatch(row -> text(row, "endpoint").isEmpty()));
    }
  }

  @Test
  void attachSavesAnAppThatIsDrowningAndDetachLetsGo() throws Exception {
    try (App app = launch().withoutAgent().start();
        Load script = flood(app, REPORT)) {
      Attach weir = new Attach(Jdk.JDK8, app.jvm());
      awaitMore(script, 200, THREADS);

      assertDone(weir.attach(settings() + "overload: {}"));
      app.log().await("WARN", STARTED, "ReportServlet");
      assertServedWhileTheScriptIsRefused(app, ORDER, script);

      assertDone(weir.detach());
      assertThat(app.sendAtOnce(20, REPORT)).extracting(Response::status).containsOnly(200);
      assertThat(script.outcomes().keySet()).allMatch(answer -> answer.matches("(?s)(200|429) .*"));
      assertThat(weir.jcmd("Thread.print")).contains("\"main\"").doesNotContain("\"weir-");
      assertThat(app.log().lines("[weir] ERROR")).isEmpty();
    }
  }

  @Test
  void attachFindsAScriptThatLeavesMostThreadsFree() throws Exception {
    Launch roomy = new Launch(Stacks.TOMCAT_8.hosting(War.POOL)).flags("-Dthreads=200");
    try (App app = roomy.withoutAgent().start();
        Load script = new Load(app, Duration.ofMillis(100), Collections.nCopies(60, REPORT))) {
      awaitMore(script, 200, 60);

      assertDone(new Attach(Jdk.JDK8, app.jvm()).attach(settings() + "overload: {}"));
      app.log().await("WARN", STARTED, "ReportServlet");
      assertServedWhileTheScriptIsRefused(app, ORDER, script);
      assertThat(app.log().lines("[weir] ERROR")).isEmpty();
    }
  }

  private static Launch launch() throws IOException {
    return new Launch(Stacks.TOMCAT_8.hosting(War.POOL)).flags("-Dthreads=" + THREADS);
  }

  private String settings() {
    return """
        app: shop
        data-dir: '%s'
        identity: {trusted-proxies: [127.0.0.1]}
        """
        .formatted(data);
  }

  /** One call at a time, for longer than the seconds in which Weir excuses an app that starts. */
  private static void warmUp(App app, Request request) throws IOException {
    assertThat(app.statuses(90, request)).containsOnly(200);
  }

  /** With far more connections than the server has threads, so that requests wait for those too. */
  private static Load flood(App app, Request request) {
    return new Load(app, Duration.ofMillis(450), Collections.nCopies(5 * THREADS / 2, request));
  }

  private static void awaitMore(Load load, int status, int more) {
    int before = load.count(status);
    Await.until(() -> load.count(status) >= before + more, () -> load.outcomes().toString());
  }

  /** By chance alone, about one call in four would be served. */
  private static void assertServedWhileTheScriptIsRefused(App app, Request request, Load script) {
    awaitMore(script, 429, 50);
    eventually(
        () -> {
          int refused = script.count(429);
          assertThat(app.statuses(15, request)).containsOnly(200);
          assertThat(script.count(429)).isGreaterThan(refused);
        });
  }

  /** The script still gets what is left over, so any one of its calls may be served. */
  private static Response awaitRefusal(App app, Request request) {
    AtomicReference<Response> last = new AtomicReference<>();
    eventually(
        () -> {
          last.set(app.send(withNewKey(request)));
          assertThat(last.get().status()).isEqualTo(429);
        });
    return last.get();
  }

  /** Had its first call been counted, its second would have earned a ban. */
  private static Request awaitKeyThatIsRefusedTwice(App app) {
    AtomicReference<Request> last = new AtomicReference<>();
    eventually(
        () -> {
          last.set(withNewKey(get("/report/once").from(SCRIPT)));
          assertThat(app.statuses(2, last.get())).containsOnly(429);
        });
    return last.get();
  }

  private static Request withNewKey(Request request) {
    return request.with("X-Key", UUID.randomUUID().toString());
  }

  private static void assertDone(Child.Exit exit) {
    assertThat(exit.code()).as(exit.stderr()).isZero();
  }

  /** How many of the script's calls to the path the block log puts down to overload. */
  private int turnedAwayAt(String path) throws IOException {
    return blockLog().stream()
        .filter(row -> text(row, "path").equals(path) && text(row, "ip").equals(SCRIPT))
        .filter(row -> text(row, "rule").equals("overload"))
        .filter(row -> text(row, "reason").equals("overload"))
        .mapToInt(row -> row.get("count").getAsInt())
        .sum();
  }

  private List<JsonObject> blockLog() throws IOException {
    List<JsonObject> rows = new ArrayList<>();
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file : files.filter(path -> path.getParent().endsWith("blocks-shop")).toList()) {
        for (String line : Files.readAllLines(file)) {
          rows.add(JsonParser.parseString(line).getAsJsonObject());
        }
      }
    }
    return rows;
  }

  private static String text(JsonObject row, String field) {
    JsonElement value = row.get(field);
    return value == null || value.isJsonNull() ? "" : value.getAsString();
  }
}
