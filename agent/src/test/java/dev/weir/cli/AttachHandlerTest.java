package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.config.RulesFile;
import dev.weir.rule.snapshot.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttachHandlerTest {
  @TempDir private Path folder;

  @Test
  void manyHooksOfAKindTakeOneLine() {
    assertThat(hooks("a.A", "a.B", "a.C", "a.D", "a.E"))
        .containsExactly("Filters (5): A, B, C and 2 more");
  }

  @Test
  void aFewHooksAreAllNamed() {
    assertThat(hooks("a.A", "a.B", "C")).containsExactly("Filters (3): C, A, B");
  }

  @Test
  void overloadProtectionIsListedWhileItIsOn() throws Exception {
    assertThat(inForce("overload: {}")).containsExactly("overload protection");
    assertThat(inForce("overload: {mode: shadow}\nrules: [{uri: /a, limit: 1/s}]"))
        .containsExactly("/a: 1/s per JVM by ip", "overload protection, shadow (never blocks)");
  }

  @Test
  void overloadProtectionIsNotListedWhileItIsOff() throws Exception {
    assertThat(inForce("console: {}")).isEmpty();
    assertThat(inForce("enabled: false\noverload: {}")).isEmpty();
  }

  private List<String> inForce(String yaml) throws Exception {
    return AttachHandler.inForce(
        Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("rules.yaml"), yaml))));
  }

  private static List<String> hooks(String... filters) {
    return AttachHandler.hooks(Map.of("Filters", new TreeSet<>(List.of(filters))));
  }
}
