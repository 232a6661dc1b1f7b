package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.console.server.Json;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CsvTest {
  static List<Arguments> cells() {
    return List.of(
        arguments("Zoë-1", "Zoë-1"),
        arguments("=1+1", "'=1+1"),
        arguments("+1", "'+1"),
        arguments("-1", "'-1"),
        arguments(" @SUM(A1)", "' @SUM(A1)"),
        arguments("\tx", "\"'\tx\""),
        arguments("a;=1+1", "\"a;'=1+1\""),
        arguments("a\n=1+1", "\"a\n'=1+1\""),
        arguments("a,\"b\"", "\"a,\"\"b\"\"\""));
  }

  @ParameterizedTest
  @MethodSource("cells")
  void aCellStaysOneCellOfText(String value, String written) {
    List<String> columns = List.of("user", "count");
    assertThat(Csv.row(columns) + Csv.row(columns, Json.object("user", value).and("count", 2)))
        .isEqualTo("user,count\r\n" + written + ",2\r\n");
  }
}
