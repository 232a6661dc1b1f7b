package dev.weir.console.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssetsTest {
  @ParameterizedTest
  @ValueSource(strings = {"a/", "a."})
  void aVeryLongPathIsNoFile(String run) {
    assertThatThrownBy(() -> Assets.at("/assets/" + run.repeat(100_000) + "a.js"))
        .isInstanceOf(Refusal.class);
  }
}
