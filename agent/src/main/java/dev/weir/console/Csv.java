package dev.weir.console;

import dev.weir.console.server.Json;
import java.util.List;
import java.util.regex.Pattern;

/** Writes RFC 4180 tables in which no cell can be a spreadsheet's formula. */
final class Csv {
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\s\\h]*[=+@-]");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]");

  /** Where a spreadsheet that splits on semicolons, as in much of Europe, would begin a cell. */
  private static final Pattern FORMULA_WITHIN = Pattern.compile("([;\\r\\n])(?=[ \"]*[=+@-])");

  private Csv() {}

  static String row(List<String> columns, Json row) {
    return row(Json.each(columns, row::text));
  }

  static String row(List<String> values) {
    return String.join(",", Json.each(values, Csv::cell)) + "\r\n";
  }

  private static String cell(String value) {
    String text = FORMULA_WITHIN.matcher(value).replaceAll("$1'");
    String inert = FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
  }
}
