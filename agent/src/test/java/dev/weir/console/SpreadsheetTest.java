package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.weir.console.server.Json;
import dev.weir.rule.Config;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpreadsheetTest {
  @Test
  void aSpreadsheetThatFailsHalfWaySaysSoInPlaceOfItsTotal() {
    Spreadsheet sheet = new Spreadsheet(List.of("user"), Config.EMPTY, List.of());
    BlocksApi.Rows failing =
        out -> {
          out.write(Json.object("user", "ann"));
          throw new IOException("the log is down");
        };
    StringWriter sent = new StringWriter();

    assertThatIOException().isThrownBy(() -> sheet.write(failing, new BufferedWriter(sent)));
    assertThat(sent.toString()).contains("ann\r\nINCOMPLETE").doesNotContain("Total");
  }
}
