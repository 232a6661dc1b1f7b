package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Health;
import dev.weir.fleet.LocalFleet;
import dev.weir.fleet.Roster;
import dev.weir.fleet.TestNode;
import dev.weir.rule.snapshot.Snapshot;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
  @ParameterizedTest
  @CsvSource({
    "block log, no call is known to be affected",
    "fleet view;history, no call is known to be affected",
    "entry checkpoint, some calls may not be limited as the rules say",
    "block log;dynamic rules, some calls may not be limited as the rules say"
  })
  void aFailuresFirstLineSaysWhatItMeansForCalls(
      String failing, String effect, @TempDir Path folder) throws Exception {
    TestNode jvm = new TestNode(folder, 0);
    Health health = jvm.bed.health;
    List.of(failing.split(";")).forEach(layer -> health.layer(layer).failed("it failed", null));
    Roster roster = new LocalFleet(jvm.node, folder, "shop", health).roster();
    Snapshot rules = jvm.engine.snapshot();

    assertThat(new Diagnosis(roster, rules, rules.config.store, health).banners())
        .map(banner -> banner.text("title"))
        .containsExactly("Weir is degraded: " + effect);
  }
}
