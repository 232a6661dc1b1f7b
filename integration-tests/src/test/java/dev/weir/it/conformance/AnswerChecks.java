package dev.weir.it.conformance;

import static dev.weir.it.harness.Request.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import dev.weir.it.harness.Api;
import dev.weir.it.harness.OpenCall;
import dev.weir.it.harness.Request;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A client that has its whole answer finds its request settled, though the app is still busy. */
interface AnswerChecks extends Checks {
  String RULES =
      """
      - {id: page, uri: /lingers, limit: 1/365d, count-when: {status: 500}, concurrency: 1}
      - {id: empty, uri: /do/end, at: handler, when: {"header:X-Linger": "*"},
         limit: 1/365d, count-when: {status: 500}, concurrency: 1}
      """;

  @ParameterizedTest
  @CsvSource({"page, /lingers, 200", "empty, /do/end?how=send-error, 401"})
  default void nextCallFindsThePermitAndThePlaceFree(String rule, String path, int status)
      throws IOException {
    Api api = Api.at(app().log(), LifeChecks.TOKEN);
    Request lingering = get(path).with("X-Linger", "yes");
    for (int calls = 1; calls <= 2; calls++) {
      // The connection stays open, since closing it could end the request too.
      try (OpenCall call = open(lingering)) {
        assertThat(call.answer().status()).isEqualTo(status);

        // A server with one thread would take the next call only after the app's work anyway.
        assertThat(api.get("/api/status").getAsJsonObject().getAsJsonArray("outcomes"))
            .map(JsonElement::toString)
            .filteredOn(outcomes -> outcomes.contains("\"" + rule + "\""))
            .singleElement()
            .asString()
            .contains("{\"status %d\":%d}".formatted(status, calls));
      }
    }
  }
}
