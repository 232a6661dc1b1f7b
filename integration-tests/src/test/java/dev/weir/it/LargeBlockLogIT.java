package dev.weir.it;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Build;
import dev.weir.it.harness.Connection;
import dev.weir.it.harness.DatabaseServer;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Block logs that are larger than the app's heap, or than Redis. */
@Tag("slow")
class LargeBlockLogIT {
  private static final String TOKEN = "the-token-of-this-test";
  private static final int ROWS = 100_000;
  private static final int PAGE = 10_000;
  private static final Instant START =
      Instant.now().minusSeconds(ROWS).truncatedTo(ChronoUnit.DAYS);
  private static final String PATH = "/" + "p".repeat(499);
  private static final String NAME = "u".repeat(120);

  /** About 950 bytes. Its gaps are the time, and twice the row's number. */
  private static final String LINE =
      "{\"v\":1,\"time\":\"%s\",\"node\":\"web:1\",\"rule\":\"r\",\"reason\":\"rate\","
          + ("\"limit\":\"1/s\",\"endpoint\":\"\",\"path\":\"" + PATH + "\",")
          + ("\"user\":\"" + NAME + "%d\",\"ip\":\"192.0.2.1\",\"key\":\"" + NAME + "%d\",")
          + "\"shadow\":false,\"count\":1}\n";

  @TempDir Path data;

  @Test
  void filesAreReportedInASmallHeap() throws IOException {
    Path folder = Files.createDirectories(data.resolve("blocks-shop"));
    try (Writer out =
        Files.newBufferedWriter(folder.resolve(START.toString().substring(0, 10) + ".jsonl"))) {
      for (int row = 0; row < ROWS; row++) {
        out.write(
            LINE.formatted(secondOf(row / 1_000) + ".%03dZ".formatted(row % 1_000), row, row));
      }
    }
    try (App app = start("")) {
      assertReports(app);
    }
  }

  @Test
  void redisIsReportedInASmallHeap() throws IOException {
    String fill =
        """
        for first = ARGV[4] * 1000, ARGV[4] * 1000 + 999, 100 do
          local lines = {}
          for row = first, first + 99 do
            local time = string.format('%s.%03dZ', ARGV[2], row % 1000)
            lines[#lines + 1] = string.format(ARGV[1], time, row, row)
          end
          local score = (first + 100) * 1000
          local heading = string.format('%d %d\\n', ARGV[3] + first + 99, score)
          redis.call('ZADD', KEYS[1], score, heading .. table.concat(lines))
        end
        """;
    try (RedisServer redis = RedisServer.start()) {
      for (int second = 0; second < ROWS / 1_000; second++) {
        String start = "" + START.toEpochMilli();
        redis.cli("EVAL", fill, "1", "rl:shop:blocks", LINE, secondOf(second), start, "" + second);
      }
      try (App app = start(storeAt(redis) + "block-log: {max-size: 200MB}")) {
        assertReports(app);
      }
    }
  }

  @Test
  void aTableIsReportedInASmallHeapAndSharedWithTheRelease() throws Exception {
    try (DatabaseServer database = DatabaseServer.postgres()) {
      String settings =
          "block-log: {jdbc: {url: '%s', user: %s, password: %s, driver: '%s'}}"
              .formatted(
                  database.url(), DatabaseServer.USER, DatabaseServer.PASSWORD, database.driver());
      try (App released = start(settings, Build.releasedJar())) {
        assertThat(count(released, "")).isZero();
        database.execute(
            ("INSERT INTO weir_blocks SELECT 'shop', %1$d + n, 'web:1', 'r', 'rate', '1/s', '', '%2$s',"
                    + " '%3$s' || n, '192.0.2.1', '%3$s' || n, false, 1, 950"
                    + " FROM generate_series(0, %4$d - 1) n")
                .formatted(START.toEpochMilli(), PATH, NAME, ROWS));
        try (App app = start(settings)) {
          assertReports(app);
          eventually(() -> database.execute("SELECT MAX(id) FROM weir_blocks"));

          assertThat(released.statuses(get("/closed"))).containsExactly(429);
          assertThat(app.statuses(get("/closed"))).containsExactly(429);
          eventually(() -> assertThat(count(released, "&rule=closed")).isEqualTo(2));
          assertThat(count(app, "&rule=closed")).isEqualTo(2);
        }
      }
    }
  }

  @Test
  void oneClientCannotFillASmallRedis() throws IOException {
    int calls = 20_000;
    try (RedisServer redis = RedisServer.start("--maxmemory", "30mb");
        App app = start(storeAt(redis))) {
      for (int call = 0; call < calls; call += 50) {
        // Tomcat closes a connection after 100 requests.
        try (Connection connection = new Connection(app.port())) {
          for (int i = call; i < call + 50; i++) {
            assertThat(connection.send(get("/closed" + PATH + i)).status()).isEqualTo(429);
          }
        }
      }

      eventually(() -> assertThat(count(app, "")).isEqualTo(calls));
      assertThat(Long.parseLong(redis.cli("MEMORY", "USAGE", "rl:shop:blocks", "SAMPLES", "0")))
          .isLessThan(300_000);
    }
  }

  private static void assertReports(App app) throws IOException {
    Api api = Api.at(app.log(), TOKEN);
    assertRows(api, "format=csv", PAGE, ROWS - 1);
    assertRows(api, "limit=" + PAGE + "&offset=" + (ROWS - PAGE), PAGE, PAGE - 1);
    assertRows(api, "limit=" + ROWS, ROWS, ROWS - 1);
    assertRows(api, "format=spreadsheet", ROWS, ROWS - 1);
    assertThat(sum(api.get("/api/blocks?group=user").getAsJsonArray().asList())).isEqualTo(ROWS);
    assertThat(app.statuses(get("/a"))).containsExactly(200);
    assertThat(app.log().text()).doesNotContain("OutOfMemoryError");
  }

  private static void assertRows(Api api, String query, int count, int newest) throws IOException {
    String body = api.send(get("/api/blocks?" + query)).body();
    int[] numbers =
        Pattern.compile("u(\\d+)\"?,(?:\"ip\":\")?192")
            .matcher(body)
            .results()
            .mapToInt(match -> Integer.parseInt(match.group(1)))
            .toArray();
    assertThat(numbers.length).as(query).isEqualTo(count);
    for (int i = 0; i < count; i++) {
      assertThat(numbers[i]).isEqualTo(newest - i);
    }
  }

  private static long count(App app, String filter) throws IOException {
    Api api = Api.at(app.log(), TOKEN);
    return sum(api.get("/api/blocks?group=rule" + filter).getAsJsonArray().asList());
  }

  private static long sum(List<JsonElement> groups) {
    return groups.stream().mapToLong(each -> each.getAsJsonObject().get("count").getAsLong()).sum();
  }

  private static String secondOf(int second) {
    return START.plusSeconds(second).toString().replace("Z", "");
  }

  private static String storeAt(RedisServer redis) {
    return "store: {type: redis, url: '%s', timeout: 10s}\n".formatted(redis.url());
  }

  private App start(String settings) throws IOException {
    return start(settings, Build.agentJar());
  }

  private App start(String settings, Path jar) throws IOException {
    String rules =
        """
        app: shop
        data-dir: '%s'
        console: {listen: '127.0.0.1:0', token: %s}
        rules: [{id: closed, uri: '/closed/**', limit: 0/min}]
        """;
    Launch launch =
        new Launch(Stacks.TOMCAT_8).rules(rules.formatted(data, TOKEN) + settings).withoutAgent();
    return launch.flags("-Xmx64m", "-javaagent:" + jar + "=" + launch.rulesFile()).start();
  }
}
