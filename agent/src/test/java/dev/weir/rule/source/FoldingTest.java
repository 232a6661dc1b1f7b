package dev.weir.rule.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FoldingTest {
  @ParameterizedTest
  @CsvSource({
    "TEST, test",
    "ｔest, test",
    "Ⓣest, test",
    "tést, test",
    "te\u0301st, test",
    "test\u00a0, test",
    "\u3000te\u200bs\u00adt, test",
    "𝐭est, test",
    "İstanbul, istanbul",
    "Straße, strasse",
    "Łukasz, lukasz",
    "ann\u00a0lee, ann lee",
    "ΟΔΟΣ, οδοσ",
    "Йен, йен",
    "И\u0306ен, йен",
    "ｶﾞ, ガ",
    "한글, 한글",
    "张三, 张三"
  })
  void spellingsOfOneNameHaveOneKey(String value, String key) {
    assertThat(Folding.full(value)).isEqualTo(key);
  }

  @Test
  void asciiIsOnlyTrimmedAndLowered() {
    Random random = new Random(3);
    for (int i = 0; i < 2_000; i++) {
      int[] characters = random.ints(random.nextInt(400), 0, 128).toArray();
      String value = new String(characters, 0, characters.length);
      assertThat(Folding.full(value)).isEqualTo(value.trim().toLowerCase(Locale.ROOT));
    }
  }

  /** An operator types the key that the block log shows, and it is folded again. */
  @Test
  void aKeyFoldsToItself() {
    assertThat(
            IntStream.range(0, 0x20000)
                .mapToObj(Character::toString)
                .flatMap(character -> Stream.of("a" + character, "я" + character + "a"))
                .map(Folding::full)
                .filter(key -> !Folding.full(key).equals(key)))
        .isEmpty();
  }

  @Test
  void noAmountOfPaddingMakesANewKey() {
    assertThat(
            Folding.full(
                "t" + "\u0301\u0323\u200b".repeat(100_000) + "ｅst" + "\u00a0".repeat(100_000)))
        .isEqualTo("test");
  }

  @Test
  void aNameOfInvisibleCharactersIsNotMissing() {
    assertThat(Folding.full("\u200b")).isNotEmpty();
  }

  /** Quadratic work on these would take hours. U+FDFA stands for 18 characters. */
  @ParameterizedTest
  @ValueSource(strings = {"\ufdfa", "Σ", "İ", "\u0301\u0323"})
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLongValueStaysAboutAsLong(String run) {
    String value = "я" + run.repeat(2_000_000);

    assertThat(Folding.full(value).length()).isLessThan(value.length() + 300);
    assertThat(Folding.caseOnly(value)).hasSameSizeAs(value);
  }
}
