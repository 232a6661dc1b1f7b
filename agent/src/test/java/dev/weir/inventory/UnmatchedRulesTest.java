package dev.weir.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.rule.snapshot.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnmatchedRulesTest {
  private final TestBed bed = new TestBed();
  private final UnmatchedRules unmatched = new UnmatchedRules(bed.health);
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rules: {id: a, name: pya.*, limit: 1/s} | rule a: no known endpoint matches the name pya.*; the nearest is pay.Till.take
          rules: {id: a, uri: /pay, limit: 1/s}   | rule a: no known application serves /pay; a pattern includes the context path, such as /shop
          overload: {critical: pya.*}             | overload.critical: no known endpoint matches the name pya.*; the nearest is pay.Till.take
          overload: {low: POST /pay}              | overload.low: no known application serves POST /pay; a pattern includes the context path, such as /shop
          """)
  void aPatternThatMatchesNothingIsNamedUntilItIsGone(String yaml, String warning)
      throws Exception {
    assertThat(warnings(yaml)).containsExactly(warning);
    assertThat(warnings("overload: {}")).isEmpty();
  }

  @Test
  void itemsThatMatchOrMayBePathsOrAreOffDrawNoWarning() throws Exception {
    assertThat(warnings("overload: {critical: [pay.*, /shop/pay], low: [stock.*, '*.do']}"))
        .isEmpty();
    assertThat(warnings("overload: {mode: off, critical: pya.*, low: /pay}")).isEmpty();
  }

  private List<String> warnings(String yaml) throws Exception {
    Snapshot rules =
        Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("rules.yaml"), yaml)));
    Set<String> names = Set.of("pay.Till.take", "stock.Report.all");
    unmatched.review(rules, names, Set.of("/shop"), bed.millis());
    bed.advance(3_000);
    unmatched.review(rules, names, Set.of("/shop"), bed.millis());
    return bed.health.warnings();
  }
}
