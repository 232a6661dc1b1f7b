package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Await;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.RedisCluster;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Stacks;
import dev.weir.it.harness.Twemproxy;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The whole agent, with a {@code url} that names something other than a plain server. */
class ShardedRedisIT {
  private static final String RULES =
      """
      app: shop
      store: {url: "redis://%s", timeout: 20s}
      rules:
        - {id: all, uri: /report, limit: [200/366d, 5/365d], by: global}
        - {id: each, uri: /report, limit: 3/365d, by: "query:k"}
      """;

  @Test
  void aClusterOfOneShard() throws IOException {
    try (RedisCluster cluster = RedisCluster.of(1)) {
      assertLimitsAndRecords(cluster.addresses().get(0), cluster.masters());
    }
  }

  @Test
  void twemproxy() throws IOException {
    try (Twemproxy proxy = new Twemproxy()) {
      assertLimitsAndRecords(proxy.address(), proxy.shards());
    }
  }

  private static void assertLimitsAndRecords(String address, List<RedisServer> servers)
      throws IOException {
    try (App app = new Launch(Stacks.TOMCAT_8).rules(RULES.formatted(address)).start()) {
      assertThat(app.statuses(5, get("/report?k=a"))).containsExactly(200, 200, 200, 429, 429);
      assertThat(app.send(get("/report?k=b")).header("X-RateLimit-Remaining"))
          .as("refused calls cost the shared limit nothing")
          .isEqualTo("1");
      for (String key : List.of("rl:shop:blocks", "rl:shop:config")) {
        Await.until(
            () -> servers.stream().anyMatch(server -> server.cli("EXISTS", key).equals("1")),
            () -> key + " is not written: " + app.log().text());
      }
      assertThat(app.log().lines("ERROR")).isEmpty();
    }
  }
}
