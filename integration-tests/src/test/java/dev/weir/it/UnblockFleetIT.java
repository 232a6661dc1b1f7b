package dev.weir.it;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static dev.weir.it.harness.Watched.holds;
import static dev.weir.it.harness.Watched.unseen;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.weir.it.harness.Build;
import dev.weir.it.harness.Certificate;
import dev.weir.it.harness.Ports;
import dev.weir.it.harness.RedisCluster;
import dev.weir.it.harness.RedisSentinels;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import dev.weir.it.harness.Twemproxy;
import dev.weir.it.harness.Watched;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unblocking reaches every JVM, on each kind of Redis, or says which it did not. */
@Tag("slow")
class UnblockFleetIT {
  private static final String RULES =
      """
      store: {%s, timeout: 20s}
      rules:
        - {id: shared, uri: /shared/*, limit: 1/365d, ban: 1h}
        - {id: own, uri: /own/*, by: 'header:Key', limit: 1/365d, store: memory}
        - {id: spare, uri: /spare/*, limit: 1/365d, on-failure: local}
      """;
  private static final Request SHARED = get("/shared/a").from("192.0.2.1");
  private static final Request OWN = get("/own/a").from("192.0.2.2").with("Key", "s3cret");

  @Test
  void onSentinelAcrossAFailover() throws IOException {
    try (RedisSentinels servers = RedisSentinels.start()) {
      String store =
          "sentinel: {master: main, nodes: ['%s']}".formatted(servers.addresses().get(0));
      try (Watched one = start(store);
          Watched other = start(store)) {
        assertListsAndFrees(one, other);
        servers.failOver();
        Request next = get("/shared/a").from("192.0.2.9");
        eventually(() -> assertThat(other.app().statuses(next)).containsExactly(429));
        eventually(() -> assertThat(holds(one.blocked(""))).contains("shared 192.0.2.9 ban"));
        eventually(() -> one.free("rule=shared&key=192.0.2.9"));
        assertThat(other.app().statuses(next)).containsExactly(200);
      }
    }
  }

  @Test
  void onCluster() throws IOException {
    try (RedisCluster cluster = RedisCluster.start()) {
      assertListsAndFrees("cluster: ['%s']".formatted(cluster.addresses().get(0)));
    }
  }

  @Test
  void overTls(@TempDir Path folder) throws IOException {
    Certificate certificate = Certificate.create(folder, "redis");
    int port = Ports.free();
    try (RedisServer redis = certificate.serve(port)) {
      assertListsAndFrees(
          "url: 'rediss://127.0.0.1:%d', ca-file: '%s'".formatted(port, certificate.file()));
      assertThat(redis.cli("ZRANGE", "rl:shop:blocked:orders", "0", "-1"))
          .contains("sha256:")
          .doesNotContain("s3cret");
    }
  }

  @Test
  void behindTwemproxyAllButAWholeRule() throws IOException {
    try (Twemproxy proxy = new Twemproxy();
        Watched one = start("url: 'redis://" + proxy.address() + "'");
        Watched other = start("url: 'redis://" + proxy.address() + "'")) {
      assertListsAndFrees(one, other);

      Response whole = one.api().send("DELETE", "/api/counters?rule=shared", "");
      assertThat(whole.status()).isEqualTo(503);
      assertThat(whole.body()).contains("a sharding proxy does not list its keys");
    }
  }

  @Test
  void whatCannotBeSeenIsSaid() throws IOException {
    try (RedisServer redis = RedisServer.start()) {
      assertThat(redis.cli(ReleasedIT.LEAST_ACL.split(" "))).isEqualTo("OK");
      String store = "url: '%s', username: weir, password: secret".formatted(redis.url());
      try (Watched one = start(store);
          Watched other = start(store)) {
        assertListsAndFrees(one, other);
        aSilentJvmIsNamedAndCatchesUp(one, other);
        theFirstReleaseIsNamed(one, store);
        redis.kill();
        aStoreThatIsDownIsSaid(one);
      }
    }
  }

  private static void aSilentJvmIsNamedAndCatchesUp(Watched one, Watched other) throws IOException {
    assertThat(other.app().statuses(OWN)).containsExactly(429);
    long pid = other.app().jvm().pid();
    other.signal("STOP");
    try {
      eventually(
          () ->
              assertThat(unseen(one.blocked("")))
                  .singleElement()
                  .asString()
                  .contains(pid + " is silent"));
      JsonObject answer = one.unblock("rule=own&key=s3cret");
      assertThat(answer.get("freed").isJsonNull()).isTrue();
      assertThat(unseen(answer)).anyMatch(line -> line.contains(pid + " has not answered"));
    } finally {
      other.signal("CONT");
    }
    eventually(() -> assertThat(other.app().statuses(OWN)).containsExactly(200));
  }

  private static void theFirstReleaseIsNamed(Watched one, String store) throws IOException {
    try (Watched old = Watched.start(Build.releasedJar(), RULES.formatted(store))) {
      Request call = get("/shared/a").from("192.0.2.7");
      assertThat(old.app().statuses(2, call)).containsExactly(200, 429);
      eventually(
          () ->
              assertThat(unseen(one.blocked("")))
                  .singleElement()
                  .asString()
                  .contains("runs Weir 1.0"));
      assertThat(holds(one.blocked("q=192.0.2.7"))).containsExactly("shared 192.0.2.7 ban");
      assertThat(holds(one.blocked(""))).contains("shared 192.0.2.7 ban");

      assertThat(holds(one.unblock("rule=shared&key=192.0.2.7"))).isEmpty();
      assertThat(old.app().statuses(call)).containsExactly(200);
      assertThat(unseen(one.unblock("rule=own&key=s3cret")))
          .anyMatch(line -> line.contains("keeps its own count"));
    }
  }

  private static void aStoreThatIsDownIsSaid(Watched one) throws IOException {
    Request call = get("/spare/a").from("192.0.2.8");
    assertThat(one.app().statuses(2, call)).containsExactly(200, 429);
    JsonObject list = one.blocked("");
    assertThat(holds(list)).containsExactly("spare 192.0.2.8 rate");
    assertThat(unseen(list)).anyMatch(line -> line.startsWith("The store cannot be read"));

    Response refused = one.api().send("DELETE", "/api/counters?rule=spare&key=192.0.2.8", "");
    assertThat(refused.status()).isEqualTo(503);
    assertThat(refused.body()).contains("the store has not cleared the count");
    assertThat(one.app().statuses(call)).containsExactly(200);
    assertThat(unseen(one.unblock("rule=own&key=s3cret")))
        .anyMatch(line -> line.contains("could not be told"));
  }

  private static void assertListsAndFrees(String store) throws IOException {
    try (Watched one = start(store);
        Watched other = start(store)) {
      assertListsAndFrees(one, other);
    }
  }

  /** One JVM refuses, and the other's console is used. */
  private static void assertListsAndFrees(Watched one, Watched other) throws IOException {
    assertThat(other.app().statuses(SHARED, SHARED, OWN, OWN)).containsExactly(200, 429, 200, 429);
    eventually(
        () -> assertThat(holds(one.blocked(""))).hasSize(2).startsWith("shared 192.0.2.1 ban"));
    assertThat(one.blocked("q=s3cret").toString())
        .contains("\"own\"", ":" + other.app().jvm().pid());

    assertThat(other.app().statuses(SHARED)).as("a rejection to remember").containsExactly(429);
    one.free("rule=shared&key=192.0.2.1");
    assertThat(other.app().statuses(SHARED)).containsExactly(200);
    one.free("rule=own&key=s3cret");
    assertThat(holds(one.blocked(""))).isEmpty();
    assertThat(other.app().statuses(OWN)).containsExactly(200);
  }

  private static Watched start(String store) throws IOException {
    return Watched.start(RULES.formatted(store));
  }
}
