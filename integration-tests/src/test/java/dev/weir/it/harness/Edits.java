package dev.weir.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;

/** Edits through the API as the page makes them. An intent is JSON, and may use single quotes. */
public record Edits(Api api) {
  public JsonObject preview(String intent) throws IOException {
    Response response = api.send("POST", "/api/edits/preview", json(intent).toString());
    assertThat(response.status()).as(response.body()).isEqualTo(200);
    return json(response.body());
  }

  public Response save(String intent, JsonObject preview) throws IOException {
    JsonObject body = json(intent);
    body.add("seen", preview.get("seen"));
    return api.send("POST", "/api/edits", body.toString());
  }

  /** Previews and saves, and gives what is then in force. */
  public String make(String intent) throws IOException {
    Response response = save(intent, preview(intent));
    assertThat(response.status()).as(response.body()).isEqualTo(200);
    return json(response.body()).get("in_force").getAsString();
  }

  /** The value of an entry, as the API shows it. */
  public String stored(String field) throws IOException {
    return api.find("/api/dynamic", "field", field).get(0).get("value").getAsString();
  }

  private static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }
}
