package dev.weir.it;

import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.App;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Stacks;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A very long list in the rules file, in an app with a small heap. */
class LongListIT {
  private static final String TOKEN = "a-token-of-sixteen-characters";

  @Test
  void anOverrideOf150000SecretKeysIsEnforcedAndShownIn64Megabytes() throws IOException {
    String keys =
        IntStream.range(0, 150_000).mapToObj(i -> "key-" + i).collect(Collectors.joining(", "));
    String rules =
        """
        console: {listen: '127.0.0.1:0', token: %s}
        rules:
          - {uri: /a, limit: 0/h, by: 'header:X-Key', overrides: {limit: 9/h, keys: [%s]}}
        """;
    Launch launch = new Launch(Stacks.TOMCAT_8).rules(rules.formatted(TOKEN, keys));
    try (App app = launch.flags("-Xmx64m").start()) {
      JsonArray shown =
          Api.at(app.log(), TOKEN)
              .find("/api/rules", "id", "/a")
              .get(0)
              .getAsJsonArray("overrides")
              .get(0)
              .getAsJsonObject()
              .getAsJsonArray("keys");

      assertThat(shown.size()).isEqualTo(150_000);
      assertThat(shown.get(149_999).getAsString()).startsWith("sha256:");
      assertThat(app.statuses(get("/a").with("X-Key", "key-149999"), get("/a").with("X-Key", "x")))
          .containsExactly(200, 429);
    }
  }
}
