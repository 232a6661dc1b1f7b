package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Await;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Load;
import dev.weir.it.harness.Ports;
import dev.weir.it.harness.RedisCluster;
import dev.weir.it.harness.RedisSentinels;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Redis fails in each way that it can, while requests keep coming. */
@Tag("slow")
class RedisOutageIT {
  private static final String PASSWORD = "s3cret-word";
  private static final String RULES =
      """
      store: {type: redis, timeout: %s, %s}
      rules:
        - {uri: /busy, limit: 100000/365d, algorithm: sliding-window}
        - {uri: /allow, limit: 1/365d}
        - {uri: /local, limit: 1/365d, on-failure: local}
        - {uri: /deny, limit: 1/365d, on-failure: deny}
        - {uri: /check, limit: 100000/365d, algorithm: token-bucket, on-failure: deny}
      """;

  /** No call times out, however busy the machine. Only a frozen Redis is met with a shorter one. */
  private static final String AMPLE = "20s";

  /** {@code cause} is what the ERROR has to say. */
  record Outage(String cause, String timeout, Step begin, Step end) {
    @Override
    public String toString() {
      return cause;
    }
  }

  interface Step {
    void apply(RedisServer redis);
  }

  static Stream<Outage> outages() {
    return Stream.of(
        new Outage("onnection", AMPLE, RedisServer::kill, RedisServer::restart),
        new Outage("no reply", "2s", RedisServer::freeze, RedisServer::thaw),
        new Outage(
            "out of memory", AMPLE, cli("CONFIG SET maxmemory 1"), cli("CONFIG SET maxmemory 0")),
        new Outage(
            "read-only replica",
            AMPLE,
            cli("REPLICAOF 127.0.0.1 " + Ports.free()),
            cli("REPLICAOF NO ONE")));
  }

  @ParameterizedTest
  @MethodSource("outages")
  void eachRuleFailsAsItAsksAndLimitingResumes(Outage outage) throws Throwable {
    try (RedisServer redis = RedisServer.start();
        App app = start(outage.timeout(), "url: '" + redis.url() + "'")) {
      underLoad(
          app,
          () -> {
            outage.begin().apply(redis);
            app.log()
                .await(
                    "ERROR", "redis: calls go through unlimited", redis.address(), outage.cause());
            assertThat(app.statuses(2, get("/allow"))).containsExactly(200, 200);
            assertThat(app.statuses(2, get("/local"))).containsExactly(200, 429);
            assertThat(app.statuses(2, get("/deny"))).containsExactly(503, 503);
            outage.end().apply(redis);
            assertResumes(app);
          });
      app.log().await("INFO", "redis: recovered");
      assertThat(app.statuses(2, get("/allow"))).endsWith(429);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "allow, calls go through unlimited",
    "local, calls are counted in this JVM",
    "deny, 'calls are refused, unless'"
  })
  void absentAtStartAndSaidBeforeAnyCall(String onFailure, String firstWords) throws IOException {
    try (RedisServer redis = RedisServer.start()) {
      redis.kill();
      try (App app = start("url: '" + redis.url() + "', on-failure: " + onFailure)) {
        app.log().await("ERROR", "redis: " + firstWords, redis.address(), "refused");
        assertThat(app.statuses(2, get("/allow")))
            .endsWith(Map.of("allow", 200, "local", 429, "deny", 503).get(onFailure));
        redis.restart();
        assertResumes(app);
      }
    }
  }

  @Test
  void aWrongPasswordIsNamedAndNeverShown() throws IOException {
    try (RedisServer redis = RedisServer.start("--requirepass", "another");
        App app = start("url: 'redis://:" + PASSWORD + "@" + redis.address() + "'")) {
      app.log().await("ERROR", "wrong user name or password");
      assertThat(app.statuses(2, get("/allow"))).containsExactly(200, 200);
      assertThat(app.send(get("/deny")).toString()).contains("503").doesNotContain(PASSWORD);
      redis.cli("CONFIG", "SET", "requirepass", PASSWORD);
      assertResumes(app);
      assertThat(app.log().text() + app.jvm().stdout().text()).doesNotContain(PASSWORD);
    }
  }

  @Test
  void aSentinelFailover() throws Throwable {
    try (RedisSentinels servers = RedisSentinels.start();
        App app =
            start("sentinel: {master: main, nodes: ['" + servers.addresses().get(0) + "']}")) {
      underLoad(
          app,
          () -> {
            servers.failOver();
            assertResumes(app);
          });
      app.log().await("ERROR", servers.master().address());
      assertThat(servers.replica().scriptCalls()).isPositive();
    }
  }

  @Test
  void aSlotMigration() throws Throwable {
    try (RedisCluster cluster = RedisCluster.start();
        App app = start("cluster: ['" + cluster.addresses().get(0) + "']")) {
      assertThat(app.statuses(get("/allow"))).containsExactly(200);
      underLoad(
          app,
          () -> {
            for (String key : counters(cluster)) {
              cluster.migrate(key, () -> {});
            }
            assertResumes(app);
          });
      assertThat(app.statuses(get("/allow"))).containsExactly(429);
    }
  }

  @Test
  void aScriptFlushLetsNothingThroughUncounted() throws Throwable {
    try (RedisServer redis = RedisServer.start();
        App app = start("url: '" + redis.url() + "'")) {
      underLoad(
          app,
          () -> {
            for (int flush = 0; flush < 5; flush++) {
              long sent = redis.calls("eval");
              redis.cli("SCRIPT", "FLUSH");
              Await.until(() -> redis.calls("eval") > sent, () -> "The script was not sent again");
            }
          });
      assertThat(app.log().lines("ERROR")).isEmpty();
    }
  }

  private static Step cli(String command) {
    return redis -> redis.cli(command.split(" "));
  }

  private static String[] counters(RedisCluster cluster) {
    String[] keys =
        cluster.masters().stream()
            .flatMap(master -> master.cli("KEYS", "*{*").lines())
            .toArray(String[]::new);
    assertThat(keys).isNotEmpty();
    return keys;
  }

  private static App start(String store) throws IOException {
    return start(AMPLE, store);
  }

  private static App start(String timeout, String store) throws IOException {
    return new Launch(Stacks.TOMCAT_8).rules(RULES.formatted(timeout, store)).start();
  }

  private static void underLoad(App app, Executable events) throws Throwable {
    assertThat(app.send(get("/busy")).header("X-RateLimit-Remaining")).isEqualTo("99999");
    Load load = new Load(app, get("/busy"), get("/busy"), get("/busy"));
    try (load) {
      Await.until(() -> !load.outcomes().isEmpty(), () -> "No request was answered");
      events.execute();
    }
    assertThat(load.outcomes().keySet()).allMatch(outcome -> outcome.startsWith("200 "));
  }

  /** Only Redis's own answer gets a request past a rule that denies on failure. */
  private static void assertResumes(App app) {
    try (Load check = new Load(app, get("/check"))) {
      Await.until(
          () -> check.outcomes().keySet().stream().anyMatch(outcome -> outcome.startsWith("200 ")),
          () -> app.log().text());
    }
  }
}
