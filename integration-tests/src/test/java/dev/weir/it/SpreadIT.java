package dev.weir.it;

import static dev.weir.it.harness.Eventually.eventually;
import static dev.weir.it.harness.Request.get;
import static dev.weir.it.harness.Watched.holds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.weir.it.harness.RedisCluster;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import dev.weir.it.harness.Watched;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two JVMs under {@code store.spread}, on a Cluster of three with the least ACL. */
class SpreadIT {
  private static final int CALLERS = 300;
  private static final String RULES =
      """
      store: {cluster: ['%s'], spread: true, username: weir, password: secret, timeout: 20s, refresh: 200ms}
      rules:
        - {id: busy, uri: /busy/*, limit: 1/365d, algorithm: token-bucket}
        - {id: login, uri: /login/*, limit: 1/365d, ban: 1h}
        - {id: hot, uri: /hot/*, limit: 100000/min}
        - {id: crowd, uri: /do/end, concurrency: {limit: 1, scope: fleet}}
        - {id: trial, uri: /trial/*, limit: 1/365d, mode: shadow}
      """;

  @AutoClose private static RedisCluster cluster;
  @AutoClose private static Watched one;
  @AutoClose private static Watched other;

  @BeforeAll
  static void start() throws IOException {
    cluster = RedisCluster.start();
    String acl = ReleasedIT.LEAST_ACL + " +cluster|slots +asking";
    assertThat(cluster.masters()).allMatch(master -> master.cli(acl.split(" ")).equals("OK"));
    one = Watched.start(RULES.formatted(cluster.addresses().get(0)));
    other = Watched.start(RULES.formatted(cluster.addresses().get(1)));
  }

  @AfterAll
  static void nothingFailed() {
    assertThat(one.app().log().lines("ERROR")).isEmpty();
    assertThat(other.app().log().lines("ERROR")).isEmpty();
  }

  @Test
  void oneRuleIsExactOnEveryMasterUntilItIsUnblocked() throws IOException {
    for (int n = 0; n < CALLERS; n++) {
      assertThat(one.app().statuses(busy(n))).containsExactly(200);
    }
    // Each call on a bucket reads it once, and no other rule here has buckets.
    List<Long> shares = cluster.masters().stream().map(master -> master.calls("hmget")).toList();
    assertThat(shares)
        .allSatisfy(share -> assertThat(share).isCloseTo(CALLERS / 3, withinPercentage(20)));
    for (int n = 0; n < CALLERS; n++) {
      assertThat(other.app().statuses(busy(n))).containsExactly(429);
    }

    one.unblock("rule=busy");

    assertThat(keys("rl:shop:v1:{busy:*")).isEmpty();
    assertThat(other.app().statuses(2, busy(CALLERS - 1))).containsExactly(200, 429);
  }

  @Test
  void aBanIsListedAndLiftedByTheOtherJvm() throws IOException {
    Request guess = get("/login/a").from("192.0.2.1");
    Request bystander = get("/login/a").from("192.0.2.2");
    assertThat(other.app().statuses(guess, guess, bystander)).containsExactly(200, 429, 200);
    eventually(() -> assertThat(holds(one.blocked(""))).contains("login 192.0.2.1 ban"));

    one.free("rule=login&key=192.0.2.1");

    assertThat(other.app().statuses(guess, bystander)).containsExactly(200, 429);
  }

  @Test
  void aHotKeyIsLeasedAndItsUnusedPermitsGoBack() throws IOException {
    long before = cluster.scriptCalls();
    assertThat(one.app().statuses(200, get("/hot/a"))).containsOnly(200);
    assertThat(cluster.scriptCalls() - before).isLessThan(200);
    eventually(
        () ->
            assertThat(keys("rl:shop:v1:{hot:*"))
                .map(key -> Integer.valueOf(cluster.cli("GET", key).split(" ", 2)[0]))
                .allMatch(counted -> counted <= 200));
  }

  @Test
  void aPlaceHoldsAcrossTheFleet() throws Exception {
    Request hold = get("/do/end?how=async-hold").from("192.0.2.3");
    Request quick = get("/do/end?how=ok").from("192.0.2.3");
    FutureTask<Response> held = new FutureTask<>(() -> one.app().send(hold));
    new Thread(held).start();
    eventually(() -> assertThat(one.app().send(get("/do/held")).body()).isEqualTo("1"));
    assertThat(other.app().statuses(quick)).containsExactly(429);

    one.app().send(get("/do/release"));
    held.get();

    eventually(() -> assertThat(other.app().statuses(quick)).containsExactly(200));
  }

  @Test
  void aCallersPeakIsOfItsCallsToBothJvms() throws IOException {
    Request call = get("/trial/a").from("192.0.2.4");
    one.app().statuses(3, call);
    other.app().statuses(4, call);
    eventually(
        () ->
            assertThat(one.api().get("/api/peaks?rule=trial").toString())
                .contains("{\"key\":\"192.0.2.4\",\"peak\":7}"));
  }

  private static Request busy(int caller) {
    return get("/busy/a").from("10.0." + caller / 256 + "." + caller % 256);
  }

  private static List<String> keys(String pattern) {
    return cluster.masters().stream()
        .flatMap(master -> master.cli("KEYS", pattern).lines())
        .filter(key -> !key.isBlank())
        .toList();
  }
}
