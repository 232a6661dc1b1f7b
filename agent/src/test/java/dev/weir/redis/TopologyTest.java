package dev.weir.redis;

import static dev.weir.redis.Connected.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.it.harness.Await;
import dev.weir.it.harness.Ports;
import dev.weir.it.harness.RedisCluster;
import dev.weir.it.harness.RedisSentinels;
import dev.weir.it.harness.RedisServer;
import dev.weir.limit.Algorithm;
import dev.weir.redis.client.Script;
import dev.weir.redis.client.ScriptCall;
import dev.weir.rule.settings.OnFailure;
import dev.weir.rule.settings.RedisSettings.Mode;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import dev.weir.store.Charging;
import dev.weir.store.Store;
import dev.weir.store.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TopologyTest {
  /** One on each of the three masters. */
  private static final List<String> KEYS = List.of("a", "b", "c");

  @Test
  void followsASlotThroughItsMigration() {
    try (RedisCluster cluster = RedisCluster.start();
        Connected client = connect(cluster)) {
      KEYS.forEach(client::increment);
      List<String> found = new ArrayList<>();
      client.redis.scan("*", found::add);
      assertThat(found).containsExactlyInAnyOrderElementsOf(KEYS);

      Script both = new Script("return redis.call('INCR', KEYS[1]) + redis.call('INCR', KEYS[2])");
      List<ScriptCall> heldUp = new ArrayList<>();
      cluster.migrate(
          "a",
          () -> {
            assertThat(client.increment("a")).isEqualTo(2L);
            assertThat(client.redis.<String>control(jedis -> jedis.get("a"))).isEqualTo("2");
            heldUp.add(client.redis.start(both, List.of("a", "{a}new"), List.of(), AMPLE));
            Await.until(
                () -> cluster.owner("a").cli("INFO", "errorstats").contains("TRYAGAIN"),
                () -> "The call was not held up");
          });
      assertThat(heldUp.get(0).await()).isEqualTo(3L + 1L);
      assertThat(client.increment("a")).isEqualTo(4L);
      assertThat(client.bed.log()).isEmpty();
    }
  }

  @Test
  void aDeadMasterFailsOnlyItsSlots() {
    try (RedisCluster cluster = RedisCluster.start();
        Connected client = connect(cluster)) {
      try (Connected asSingle = new Connected(Connected.to(cluster.owner("b").address()))) {
        assertThatThrownBy(() -> asSingle.increment("a")).hasMessageContaining("store.cluster");
      }
      String dead = cluster.owner("a").address();
      cluster.owner("a").kill();
      client.awaitProblem(dead);
      assertThatThrownBy(() -> client.increment("a")).hasMessageContaining(dead);
      assertThat(List.of(client.increment("b"), client.increment("c"))).containsOnly(1L);
    }
  }

  @Test
  void withOneMasterDeadEachRuleFollowsItsOwnSetting() {
    try (RedisCluster cluster = RedisCluster.start();
        Connected client = connect(cluster)) {
      cluster.owner("a").kill();
      client.awaitProblem(cluster.owner("a").address());
      Store store = client.store();

      assertThat(outcomes(store, OnFailure.ALLOW)).containsExactly("4 left", "3 left", "2 left");
      assertThat(outcomes(store, OnFailure.LOCAL)).containsExactly("4 left", "429", "429");
      assertThat(outcomes(store, OnFailure.DENY)).containsExactly("503", "503", "503");
      assertThat(
              Stream.of(OnFailure.values())
                  .map(policy -> onTheLiveMaster(new Charges(null), policy.name()))
                  .map(charge -> remaining(store, charge)))
          .as("only the calls that passed are counted")
          .containsExactly(2, 4, 5);
    }
  }

  /** Three calls under two rules: one on the dead master, and one that would deny on a live one. */
  private static List<String> outcomes(Store store, OnFailure ofTheDead) {
    List<String> outcomes = new ArrayList<>();
    while (outcomes.size() < 3) {
      Charges charges = new Charges(null);
      Charge dead =
          Charging.add(
              charges,
              Connected.quota("a", Algorithm.FIXED_WINDOW, 1),
              "k",
              new Terms(0, false, 0, false, false, ofTheDead));
      Charge live = onTheLiveMaster(charges, ofTheDead.name());
      boolean passes = Charging.take(store, charges);
      outcomes.add(
          passes ? live.answer().remaining + " left" : dead.answer().denied() ? "503" : "429");
      assertThat(live.release()).as("still held").isEqualTo(passes);
    }
    return outcomes;
  }

  private static Charge onTheLiveMaster(Charges charges, String key) {
    return Charging.add(
        charges,
        Connected.quota("b", Algorithm.FIXED_WINDOW, 5),
        key,
        new Terms(1, false, 0, false, false, OnFailure.DENY));
  }

  private static int remaining(Store store, Charge charge) {
    store.peek(charge);
    return (int) charge.answer().remaining;
  }

  @Test
  void underRedisDefaultOfFullCoverageADeadMasterStopsTheOthersToo() {
    String[] options = {"--cluster-require-full-coverage", "yes", "--cluster-node-timeout", "1500"};
    try (RedisCluster cluster = RedisCluster.of(3, options);
        Connected client = connect(cluster)) {
      client.awaitWorking("b");
      RedisServer live = cluster.owner("b");
      cluster.owner("a").kill();
      Await.until(() -> live.cli("CLUSTER", "INFO").contains("state:fail"), () -> "It serves on");
      assertThatThrownBy(() -> client.increment("b")).hasMessageContaining("CLUSTERDOWN");
    }
  }

  @Test
  void followsTheReplicaOfALoneMasterThoughOnlyTheMasterIsListed() {
    try (RedisCluster cluster = RedisCluster.of(1);
        Connected client = connect(cluster)) {
      RedisServer master = cluster.masters().get(0);
      RedisServer replica = cluster.addReplica();
      long asked = master.calls("cluster\\|slots");
      Await.until(
          () -> master.calls("cluster\\|slots") > asked,
          () -> "Weir never asks for the slots again");
      master.kill();
      client.awaitProblem(master.address());
      replica.cli("CLUSTER", "FAILOVER", "TAKEOVER");
      client.awaitWorking("after");
      assertThat(replica.cli("GET", "after")).isEqualTo("1");
      client.awaitHealthy();
    }
  }

  @Test
  void followsASentinelFailoverPastADeadSentinel() {
    try (RedisSentinels servers = RedisSentinels.start()) {
      List<String> sentinels = List.of("127.0.0.1:" + Ports.free(), servers.addresses().get(0));
      try (Connected client =
              new Connected(
                  Connected.to(Mode.SENTINEL, sentinels).master(RedisSentinels.MASTER_NAME));
          Connected misnamed =
              new Connected(Connected.to(Mode.SENTINEL, servers.addresses()).master("mian"))) {
        misnamed.awaitProblem("no master called mian");
        assertThat(client.increment("before")).isEqualTo(1L);
        servers.failOver();
        client.awaitWorking("after");
        assertThat(servers.replica().cli("GET", "after")).isEqualTo("1");
        client.awaitHealthy();
      }
    }
  }

  private static Connected connect(RedisCluster cluster) {
    return new Connected(
        Connected.to(Mode.CLUSTER, cluster.addresses().subList(0, 1)).timeoutMillis(10_000));
  }
}
