package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Await;
import dev.weir.it.harness.Eventually;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What one JVM's console says of another that has none. */
class FleetReportsIT {
  private static final String RULES =
      """
      store: {url: '%s', timeout: 5s}
      rules: [{uri: /a, limit: 2/365d}]
      """;
  private static final String CONSOLE = "console: {listen: '127.0.0.1:0', token: secret}\n";

  @Test
  void theApiCoversTheFleetAndTheMetricsOneJvm() throws IOException {
    try (RedisServer redis = RedisServer.start();
        App quiet = start(Jdk.JDK25, RULES.formatted(redis.url()));
        App watching = start(Jdk.JDK8, RULES.formatted(redis.url()) + CONSOLE)) {
      Api api = Api.at(watching.log(), "secret");
      assertThat(quiet.statuses(4, get("/a"))).containsExactly(200, 200, 429, 429);
      assertThat(watching.statuses(get("/a"))).containsExactly(429);

      Await.until(
          () -> ofNodes(api, "rejected").equals(List.of(1L, 2L)),
          () -> "Rejected by each node: " + ofNodes(api, "rejected"));
      Eventually.eventually(
          () ->
              assertThat(api.find("/api/endpoints", "calls", "2"))
                  .as("the calls of the JVM with no console")
                  .hasSize(1));
      assertThat(ofNodes(api, "pid")).doesNotHaveDuplicates().doesNotContain(0L);
      assertThat(api.get("/api/overview").getAsJsonObject().get("total_rejected").getAsLong())
          .isEqualTo(3);
      assertThat(api.send(get("/metrics")).body())
          .contains("weir_decisions_total{outcome=\"rejected\",rule=\"/a\"} 1.0")
          .contains("weir_decisions_total{outcome=\"allowed\",rule=\"/a\"} 0.0");

      redis.kill();
      Await.until(() -> ofNodes(api, "pid").size() == 1, () -> "The other JVM is still listed");
      Await.until(() -> metrics(api).contains("weir_store_up 0.0"), () -> metrics(api));
    }
  }

  private static App start(Jdk jdk, String rules) throws IOException {
    return new Launch(Stacks.TOMCAT_8).on(jdk).rules(rules).start();
  }

  private static String metrics(Api api) {
    try {
      return api.send(get("/metrics")).body();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Long> ofNodes(Api api, String member) {
    try {
      return api.get("/api/status").getAsJsonObject().getAsJsonArray("nodes").asList().stream()
          .map(JsonElement::getAsJsonObject)
          .map(node -> node.get(member).getAsLong())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
