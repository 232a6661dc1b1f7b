package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.rule.Config;
import dev.weir.rule.snapshot.Snapshot;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntryTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"overrides\": [{\"keys\": [\"hunter2\"], \"limit\": \"1/s\"}]}",
        "{\"overrides\": {\"key\": \"hunter2\"}}",
        "{\"overides\": [{\"keys\": [\"hunter2\"]}]}",
        "{overrides: [{keys: [hunter2], limit: 1/s}]}",
        "{\"overrides\": [\"hunter2\"]}",
        "{\"overrides\": [{\"keys\": [\"hunter2\""
      })
  void aSkippedEntryShowsNoKeyHoweverItIsWritten(String value) {
    assertThat(EntryText.shown("rule.a", value, false, Snapshot.of(Config.EMPTY)))
        .doesNotContain("hunter2")
        .containsAnyOf("sha256:", "****");
  }
}
