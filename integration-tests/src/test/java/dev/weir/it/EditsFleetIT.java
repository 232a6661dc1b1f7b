package dev.weir.it;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Build;
import dev.weir.it.harness.Certificate;
import dev.weir.it.harness.Edits;
import dev.weir.it.harness.Faketime;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Loopback;
import dev.weir.it.harness.RedisCluster;
import dev.weir.it.harness.RedisSentinels;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An edit on one JVM holds on another: on each kind of Redis, each clock and each release. */
@Tag("slow")
class EditsFleetIT {
  private static final String TOKEN = "admin-token-of-the-test";
  private static final String RULES =
      """
      app: shop
      store: {type: redis, timeout: 5s, refresh: 200ms, %s}
      console: {listen: '127.0.0.1:0', token: %s}
      rules: [{id: open, uri: /open, limit: 1000/s, ban: 1s}]
      """;
  private static final String CLOSE = "{rule: open, set: {limit: '0/s'}}";
  private static final String REVERT = "{entry: rule.open, remove: true}";

  @Test
  void onSentinelThroughAFailover() throws IOException {
    try (RedisSentinels servers = RedisSentinels.start()) {
      String store =
          "sentinel: {master: main, nodes: ['%s']}".formatted(servers.addresses().get(0));
      try (App one = launch(store).start();
          App other = launch(store).start()) {
        editBothWays(one, other);

        servers.failOver();
        for (App app : List.of(one, other)) {
          eventually(() -> edits(app).preview(CLOSE));
        }
        editBothWays(one, other);
      }
    }
  }

  @Test
  void onCluster() throws IOException {
    try (RedisCluster cluster = RedisCluster.start();
        App one = launch("cluster: ['%s']".formatted(cluster.addresses().get(0))).start();
        App other = launch("cluster: ['%s']".formatted(cluster.addresses().get(1))).start()) {
      editBothWays(one, other);
    }
  }

  @Test
  void overTlsUntilRedisIsLost() throws IOException {
    Certificate certificate = Certificate.create(Build.newRunFolder(), "redis");
    int port = Loopback.freePort();
    String store =
        "url: 'rediss://127.0.0.1:%d', ca-file: '%s'".formatted(port, certificate.file());
    try (RedisServer redis = certificate.serve(port);
        App one = launch(store).start();
        App other = launch(store).start()) {
      editBothWays(one, other);

      JsonObject preview = edits(one).preview(CLOSE);
      redis.kill();
      assertThat(edits(one).save(CLOSE, preview).status()).isEqualTo(503);
    }
  }

  @Test
  void anEntryExpiresByRedissClockWhateverTheJvmsSay() throws IOException {
    try (RedisServer redis = RedisServer.start();
        App behind = shifted(redis, "-3h");
        App ahead = shifted(redis, "+3h")) {
      assertThat(hoursAhead(behind)).isEqualTo(-3);
      assertThat(hoursAhead(ahead)).isEqualTo(3);

      Instant start = Instant.now();
      edits(behind).make("{rule: open, set: {limit: '0/s', lasts: hour}}");
      JsonObject entry =
          JsonParser.parseString(edits(behind).stored("rule.open")).getAsJsonObject();
      assertThat(Instant.parse(entry.get("expires").getAsString()))
          .isBetween(start.plusSeconds(3540), Instant.now().plusSeconds(3660));
      answers(429, behind, ahead);

      entry.addProperty("expires", Instant.now().plusSeconds(2).toString());
      redis.cli("HSET", "rl:shop:config", "rule.open", entry.toString());
      answers(200, behind, ahead);

      edits(ahead).make("{entry: rule.open}");
      answers(429, behind, ahead);
    }
  }

  @Test
  void theFirstReleaseObeysOrTheOperatorIsWarned() throws IOException {
    String clear = "{rule: open, set: {ban: ''}}";
    try (RedisServer redis = RedisServer.start();
        App today = launch(url(redis)).start()) {
      Edits edits = edits(today);
      assertThat(edits.preview(clear).get("warnings").getAsJsonArray()).isEmpty();

      Launch launch = launch(url(redis)).withoutAgent();
      String agent = "-javaagent:" + Build.releasedJar() + "=" + launch.rulesFile();
      try (App released = launch.flags(agent).start()) {
        eventually(
            () ->
                assertThat(edits.preview(clear).toString())
                    .contains("Weir 1.0 cannot read this entry"));

        String fields =
            "limit: '0/s', by: header, header: X-Key, lasts: hour, concurrency: 9, customer: vip, customer_limit: '1000/s'";
        assertThat(edits.make("{rule: open, set: {" + fields + "}}")).doesNotContain("1.0");
        answers(429, released);
        assertThat(released.statuses(get("/open").with("X-Key", "vip"))).containsExactly(200);

        assertThat(edits.make(clear)).contains("Weir 1.0 cannot read this entry");
        released.log().await("ERROR", "rule.open is skipped");
      }
    }
  }

  @Test
  void aSwitchNamesTheJvmWhoseFileHoldsItOff() throws IOException {
    try (RedisServer redis = RedisServer.start();
        App on = launch(url(redis)).start();
        App off =
            launch(url(redis))
                .rules("enabled: false\n" + RULES.formatted(url(redis), TOKEN))
                .start()) {
      String held =
          edits(off)
              .api()
              .get("/api/status")
              .getAsJsonObject()
              .getAsJsonArray("nodes")
              .get(0)
              .getAsJsonObject()
              .get("id")
              .getAsString();
      String switchOn = "{entry: enabled, set: {on: true}}";
      edits(on).make("{entry: enabled, set: {on: false}}");

      eventually(() -> assertThat(edits(on).preview(switchOn).toString()).contains(held));
      assertThat(edits(on).make(switchOn))
          .endsWith("It stays off on " + held + ", where the rules file has it off.");
    }
  }

  private static void editBothWays(App one, App other) throws IOException {
    String rival = "{rule: open, set: {limit: '7/s'}}";
    JsonObject stale = edits(other).preview(rival);
    assertThat(edits(one).make(CLOSE)).contains("Allows 0/s across the fleet");
    assertThat(edits(other).save(rival, stale).status()).isEqualTo(412);
    answers(429, one, other);

    assertThat(edits(other).make(REVERT)).contains("Allows 1000/s");
    answers(200, one, other);
    eventually(
        () ->
            assertThat(edits(one).api().get("/api/history").toString())
                .contains("The changes were taken back"));
  }

  private static void answers(int status, App... apps) {
    for (App app : apps) {
      eventually(() -> assertThat(app.statuses(get("/open"))).containsExactly(status));
    }
  }

  private static long hoursAhead(App app) throws IOException {
    ZonedDateTime date =
        ZonedDateTime.parse(
            app.send(get("/")).header("Date"), DateTimeFormatter.RFC_1123_DATE_TIME);
    return Math.round(Duration.between(Instant.now(), date).toMinutes() / 60.0);
  }

  private static App shifted(RedisServer redis, String offset) throws IOException {
    return Faketime.shift(launch(url(redis)), offset).start();
  }

  private static String url(RedisServer redis) {
    return "url: '" + redis.url() + "'";
  }

  private static Launch launch(String store) throws IOException {
    return new Launch(Stacks.TOMCAT_8).rules(RULES.formatted(store, TOKEN));
  }

  private static Edits edits(App app) {
    return new Edits(Api.at(app.log(), TOKEN));
  }
}
