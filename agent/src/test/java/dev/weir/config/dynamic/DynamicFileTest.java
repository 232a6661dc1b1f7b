package dev.weir.config.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.weir.base.Stored;
import dev.weir.base.TestBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DynamicFileTest {
  @TempDir private Path folder;

  @Test
  void aFileOfVersionOneOpens() throws IOException {
    assertThat(open(Stored.FOLDER, "shop").read())
        .hasSize(10)
        .containsAllEntriesOf(
            Map.of(
                "dyn.stock.ReportController.summary", "15",
                "dynuri.POST /搜索", "{\"limit\":\"10/min\",\"by\":\"ip\"}",
                "log.enabled", "false"));
  }

  @Test
  void nothingIsCreatedUntilAnEntryIsSet() throws IOException {
    DynamicFile file = open(folder.resolve("data"), "shop");
    assertThat(file.read()).isEmpty();
    assertThat(file.write("enabled", null, null)).isTrue();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aWriteKeepsOthersEntriesAndNeedsTheExpectedValue() throws IOException {
    DynamicFile one = open(folder, "shop");
    DynamicFile other = open(folder, "shop");
    one.write("a", "1", null);
    other.write("\"b\n", "{\"é\\", null);
    assertThat(other.write("a", "2", "1")).isTrue();
    assertThat(one.write("a", "3", "1")).isFalse();
    assertThat(one.write("a", null, "1")).isFalse();
    assertThat(one.read()).isEqualTo(Map.of("a", "2", "\"b\n", "{\"é\\"));
  }

  @Test
  void eachAppHasItsOwnFileInsideTheFolder() throws IOException {
    open(folder.resolve("data"), "/../../shop").write("a", "1", null);
    assertThat(folder.toFile().list()).containsExactly("data");
    assertThat(open(folder.resolve("data"), "shop").read()).isEmpty();
    assertThat(open(folder.resolve("data"), "/../../shop").read()).containsOnlyKeys("a");
  }

  @Test
  void aFileEditedByHandReadsAsACleanOne() throws IOException {
    Files.writeString(
        folder.resolve("dynamic-shop.json"),
        "\uFEFF{\r\n\t\"entries\": {\"a\": 15, \"b\": false, \"c\": {\"burst\": 2}},\r\n\"version\": 1}");
    assertThat(open(folder, "shop").read())
        .isEqualTo(Map.of("a", "15", "b", "false", "c", "{\"burst\":2}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                         | damaged
          []                                         | damaged
          {"version":1,"entries":{"a":"1"            | unexpected JSON at line 1 column
          {"version":1,"entries":{}} {}              | damaged
          {"version":1,"entries":{"a":"1","a":"2"}}  | a is there twice
          {"version":1,"entries":{},"entires":{}}    | once each
          {"entries":{}}                             | once each
          {"version":2,"entries":{}}                 | only version 1
          """)
  void aDamagedFileIsReportedAndNeverOverwritten(String text, String cause) throws IOException {
    Path path = Files.writeString(folder.resolve("dynamic-shop.json"), text);
    DynamicFile file = open(folder, "shop");
    assertThatIOException().isThrownBy(file::read).withMessageContainingAll(path + ": ", cause);
    assertThatIOException().isThrownBy(() -> file.write("a", "1", null));
    assertThat(path).hasContent(text);
  }

  private static DynamicFile open(Path dataDir, String app) {
    return new DynamicFile(dataDir, app, new TestBed());
  }
}
