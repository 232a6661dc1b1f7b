package dev.weir.race;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RacesTest {
  @ParameterizedTest
  @CsvSource({
    "heap 1 only=hot, only=",
    "redis heap only=hot, only=",
    "only=hot, only=",
    "against=old.jar only=hot, only=",
    "heap warm=3, warm=",
    "against=old.jar warm=3, warm="
  })
  void aSettingThatWouldDoNothingIsRefused(String arguments, String setting) {
    assertThat(idleSetting(arguments).orElseThrow()).startsWith(setting);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "heap 1",
        "only=hot redis 3",
        "outbound only=fleet warm=3",
        "warm=3",
        "heap flood warm=3"
      })
  void aSettingThatItsRacesReadIsTaken(String arguments) {
    assertThat(idleSetting(arguments)).isEmpty();
  }

  private static Optional<String> idleSetting(String arguments) {
    return Races.idleSetting(List.of(arguments.split(" ")));
  }
}
