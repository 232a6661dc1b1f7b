package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Dynamic entries that an operator writes with redis-cli. */
@Tag("slow")
class DynamicRedisIT {
  private static final String HASH = "rl:shop:config";
  private static final String REPORT = "dyn.stock.ReportController.summary";

  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void oneCommandProtectsAnEndpointOnEveryJvm() throws IOException {
    try (App one = start(new Launch(Stacks.BOOT_1));
        App other = start(new Launch(Stacks.BOOT_1))) {
      assertThat(one.statuses(2, get("/report"))).containsOnly(200);
      assertThat(other.statuses(2, get("/report"))).containsOnly(200);

      redis.cli("HSET", HASH, REPORT, "15");
      for (App app : List.of(one, other)) {
        app.log().await("dynamic rules changed", REPORT);
        assertThat(app.statuses(2, get("/report"))).endsWith(429);
      }
      assertThat(redis.cli("HGETALL", HASH).lines())
          .containsExactlyInAnyOrder("enabled", "true", "log.enabled", "true", REPORT, "15");
    }
  }

  @Test
  void badEntriesAndALostRedisLeaveTheGoodOnesInForce() throws IOException {
    redis.cli("HSET", HASH, "dynuri./a", "0/s", "dynuri./b", "{\"limit\":\"0/s\",\"wait\":\"1s\"}");
    try (App app = start(new Launch(Stacks.TOMCAT_8))) {
      assertThat(app.statuses(get("/a"), get("/b"))).containsExactly(429, 200);
      assertThat(app.log().lines("ERROR", "dynuri./b", "may not set wait")).hasSize(1);

      redis.cli("SET", HASH, "text");
      app.log().await("ERROR", HASH + " is a string, not a hash");
      redis.freeze();
      app.reload("{app: shop, store: '%s', default: {limit: 0/s}}".formatted(redis.url()));
      redis.thaw();
      assertThat(app.log().lines("dynamic rules changed")).hasSize(1);

      app.log().awaitAfter(() -> redis.cli("DEL", HASH), "dynamic rules changed", "in force: 0");
      assertThat(redis.cli("EXISTS", HASH)).isEqualTo("0");
    }
  }

  private App start(Launch launch) throws IOException {
    String rules = "{app: shop, store: {url: '%s', type: redis, timeout: 5s}}";
    App app = launch.rules(rules.formatted(redis.url())).start();
    app.log().await("dynamic rules changed");
    return app;
  }
}
