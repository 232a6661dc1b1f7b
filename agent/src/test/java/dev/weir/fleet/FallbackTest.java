package dev.weir.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.config.RulesFile;
import dev.weir.rule.settings.OnFailure;
import dev.weir.rule.snapshot.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FallbackTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ALLOW | true  | mode: enforce     | calls go through unlimited
          LOCAL | true  | mode: enforce     | calls are counted in each JVM by itself
          DENY  | true  | mode: enforce     | calls are refused
          ALLOW | true  | on-failure: deny  | calls are refused
          DENY  | true  | mode: shadow      | no rule that rejects calls depends on it
          DENY  | true  | store: memory     | no rule that rejects calls depends on it
          DENY  | false | mode: enforce     | calls go through, as limiting is switched off
          """)
  void saysWhatTheRulesInForceDo(
      OnFailure usual, boolean enabled, String field, String sentence, @TempDir Path folder)
      throws Exception {
    String yaml = "enabled: %s\nstore: redis://127.0.0.1:1\nrules: [{uri: /a, limit: 1/s, %s}]";
    Path file = Files.writeString(folder.resolve("rules.yaml"), yaml.formatted(enabled, field));

    assertThat(Fallback.of(Snapshot.of(RulesFile.load(file)), usual)).isEqualTo(sentence);
  }

  @Test
  void anOutboundCallIsNotSentWhereARequestGets503(@TempDir Path folder) throws Exception {
    String yaml =
        """
        store: redis://127.0.0.1:1
        rules:
          - {uri: /a, limit: 1/s}
          - {id: sms, outbound: sms.example, limit: 1/s, on-failure: allow}
          - {outbound: pay.example, limit: 1/s}
        """;
    Snapshot rules =
        Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("rules.yaml"), yaml)));

    assertThat(Fallback.of(rules, OnFailure.DENY))
        .isEqualTo(
            "calls are refused; outbound calls are not sent; under sms they go through unlimited");
  }
}
