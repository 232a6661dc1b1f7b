package dev.weir.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An app with a console, which is asked who is blocked now. */
public record Watched(App app, Api api) implements AutoCloseable {
  public static final String TOKEN = "the-token-of-this-test";

  private static final String SETTINGS =
      """
      app: shop
      identity: {trusted-proxies: [127.0.0.1]}
      console: {listen: '127.0.0.1:0', token: %s}
      """
          .formatted(TOKEN);

  public static Watched start(String rules) throws IOException {
    return start(Build.agentJar(), rules);
  }

  public static Watched start(Path jar, String rules) throws IOException {
    Launch launch = new Launch(Stacks.TOMCAT_8).rules(SETTINGS + rules).withoutAgent();
    App app = launch.flags("-javaagent:" + jar + "=" + launch.rulesFile()).start();
    return new Watched(app, Api.at(app.log(), TOKEN));
  }

  public void reload(String rules) throws IOException {
    app.reload(SETTINGS + rules);
  }

  public void signal(String name) {
    Commands.output(List.of("sh", "-c", "kill -" + name + " " + app.jvm().pid()));
  }

  public JsonObject blocked(String query) throws IOException {
    return api.get("/api/blocked?" + query).getAsJsonObject();
  }

  public JsonObject unblock(String query) throws IOException {
    Response response = api.send("DELETE", "/api/counters?" + query, "");
    assertThat(response.status()).as(response.body()).isEqualTo(200);
    return JsonParser.parseString(response.body()).getAsJsonObject();
  }

  /** Unblocks, and fails unless the answer is that nothing holds the client. */
  public void free(String query) throws IOException {
    JsonObject answer = unblock(query);
    assertThat(answer.get("freed").toString()).as("%s", answer).isEqualTo("true");
  }

  /** Each hold of an answer, as its rule, key and reason. */
  public static List<String> holds(JsonObject answer) {
    return answer.getAsJsonArray("blocked").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .map(hold -> text(hold, "rule") + " " + text(hold, "key") + " " + text(hold, "reason"))
        .toList();
  }

  public static List<String> unseen(JsonObject answer) {
    return answer.getAsJsonArray("unseen").asList().stream().map(JsonElement::getAsString).toList();
  }

  private static String text(JsonObject object, String name) {
    return object.get(name).getAsString();
  }

  @Override
  public void close() {
    app.close();
  }
}
