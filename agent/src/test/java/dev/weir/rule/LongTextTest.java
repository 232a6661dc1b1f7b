package dev.weir.rule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.rule.pattern.MethodPattern;
import dev.weir.rule.pattern.NamePattern;
import dev.weir.rule.pattern.UriPattern;
import dev.weir.rule.snapshot.Snapshot;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work that grew with the square of these texts' length would take hours. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LongTextTest {
  private static final int RUNS = 4_000_000;

  @ParameterizedTest
  @CsvSource({
    "/s/*a*a*a*a*b, /s/, a, b",
    "/s/*a*a*b*, /s/, a, ba",
    "/s/*?*?a*?b, /s/, a, b",
    "/s/*a*/b, /s/, a, /b",
    "/**/a/**/a/**/a/b, '', /a, /b",
    "/**/a/**/b/**, '', /a, /b/a",
    "/**/*a*b*/**, '', /aa, b",
    "*.do, '', /a, .do"
  })
  void aPathIsReadAFewTimesAtMost(String pattern, String start, String run, String end) {
    String path = start + run.repeat(RUNS);

    assertThat(Snapshot.matchesText(UriPattern.parse(pattern), path)).isFalse();
    assertThat(Snapshot.matchesText(UriPattern.parse(pattern), path + end)).isTrue();
  }

  @Test
  void starsInSeveralSegmentsDoNotMultiply() {
    String path = ("/" + "a".repeat(20_000)).repeat(4);

    assertThat(Snapshot.matchesText(UriPattern.parse("/*a*".repeat(4) + "/b"), path)).isFalse();
  }

  @Test
  void soAreANameAMethodAndARedirect() {
    String text = "a".repeat(RUNS);
    When redirect = new When(List.of(), List.of("*a*a*a*a*b"), List.of(), List.of());

    assertThat(Snapshot.matchesText(NamePattern.parse("*a*a*a*a*b"), text)).isFalse();
    assertThat(MethodPattern.parse("*a*a*a*a*b#c").matchesClass(text)).isFalse();
    assertThat(redirect.matches(Outcome.response(302, text, null))).isFalse();
    assertThat(redirect.matches(Outcome.response(302, text + "b", null))).isTrue();
  }
}
