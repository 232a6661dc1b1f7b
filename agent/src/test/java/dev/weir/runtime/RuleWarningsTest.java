package dev.weir.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.rule.snapshot.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RuleWarningsTest {
  private final TestBed bed = new TestBed();
  private final RuleWarnings warnings = new RuleWarnings(bed.health);
  @TempDir Path folder;

  @Test
  void aWarningIsLoggedOnceAndStandsUntilTheRuleIsMended() throws Exception {
    review("default: {limit: 10000/M}");
    review("default: {limit: 10000/M, message: Wait}");
    assertThat(bed.log()).singleElement().asString().contains("WARN", "not months");
    assertThat(bed.health.problems()).hasSize(1);

    review("default: {limit: 10000/30d}");
    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void manyAreCutShort() throws Exception {
    review(
        IntStream.range(0, 2_000)
            .mapToObj("- {uri: /a%d, limit: 1/M}\n"::formatted)
            .collect(Collectors.joining("", "rules:\n", "")));

    assertThat(bed.health.problems())
        .hasSize(51)
        .anyMatch(problem -> problem.contains("check command"));
  }

  private void review(String rules) throws Exception {
    warnings.review(
        Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("rules.yaml"), rules))));
  }
}
