package dev.weir.console;

import static dev.weir.console.Json.object;

import com.google.gson.stream.JsonWriter;
import dev.weir.base.Words;
import dev.weir.report.BlockGroup;
import dev.weir.report.BlockQuery;
import dev.weir.report.BlockRow;
import dev.weir.report.BlockRows;
import dev.weir.rule.KeyFormat;
import dev.weir.rule.Rule;
import java.io.IOException;
import java.io.Writer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The route that reports on the block log. */
final class BlocksApi {
  private static final int PAGE_ROWS = 100;

  private static final int CSV_ROWS = 10_000;

  /** Each answer holds a little of the app's heap for as long as its client takes to read it. */
  private static final int MOST_ANSWERS = 2;

  private static final int WAIT_SECONDS = 20;

  private static final List<String> GROUP_COLUMNS = Arrays.asList("group", "count", "shadow");
  private static final List<String> ROW_COLUMNS =
      Arrays.asList(
          "time node rule reason limit endpoint path user ip key shadow count".split(" ", -1));

  private final Subject weir;
  private final Semaphore answers = new Semaphore(MOST_ANSWERS, true);

  BlocksApi(Subject weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read("GET", "/api/blocks", (request, role) -> report(request));
  }

  private Reply report(Request request) throws IOException {
    request.takes("group", "from", "to", "user", "ip", "rule", "key", "limit", "offset", "format");
    boolean csv = isCsv(request);
    BlockQuery query = query(request, csv ? CSV_ROWS : PAGE_ROWS);
    String group = request.parameter("group");
    BlockGroup.By by = group == null ? null : grouping(group);
    List<String> columns = by == null ? ROW_COLUMNS : GROUP_COLUMNS;
    awaitTurn();
    try {
      Rows rows = find(query, by);
      return csv
          ? Reply.streamed("text/csv", out -> writeCsv(columns, rows, out), answers::release)
              .with("Content-Disposition", "attachment; filename=\"blocked.csv\"")
          : Reply.streamed("application/json", out -> writeJson(rows, out), answers::release);
    } catch (Throwable e) {
      answers.release();
      throw e;
    }
  }

  private void awaitTurn() {
    try {
      if (answers.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new Refusal(503, "other reports are being sent; try again");
  }

  /** One at a time, as a report may read the whole log on the app's processors. */
  private synchronized Rows find(BlockQuery query, BlockGroup.@Nullable By by) throws IOException {
    if (by != null) {
      List<BlockGroup> groups = weir.blocks.groups(query, by);
      return out -> {
        for (BlockGroup group : groups) {
          out.write(group(group));
        }
      };
    }
    BlockRows rows = weir.blocks.read(query);
    // Read now, while a failure can still be told by the status.
    List<BlockRow> first = rows.next();
    return out -> {
      for (List<BlockRow> few = first; !few.isEmpty(); few = rows.next()) {
        for (BlockRow row : few) {
          out.write(new Json(row.toJson().asMap()));
        }
      }
    };
  }

  private static void writeCsv(List<String> columns, Rows rows, Writer out) throws IOException {
    out.write(Csv.heading(columns));
    rows.writeTo(row -> out.write(Csv.row(columns, row)));
  }

  private static void writeJson(Rows rows, Writer out) throws IOException {
    JsonWriter json = new JsonWriter(out).beginArray();
    rows.writeTo(row -> json.jsonValue(Json.write(row)));
    json.endArray();
  }

  private static boolean isCsv(Request request) {
    String format = request.parameter("format");
    if (format != null && !format.matches("(?i)csv|json")) {
      throw new Refusal(400, "format must be json or csv");
    }
    return "csv".equalsIgnoreCase(format);
  }

  private static BlockGroup.By grouping(String word) {
    return Arrays.stream(BlockGroup.By.values())
        .filter(by -> Words.of(by).equalsIgnoreCase(word))
        .findAny()
        .orElseThrow(() -> new Refusal(400, "group must be user, rule or day"));
  }

  private static Json group(BlockGroup group) {
    return object("group", group.group()).and("count", group.count()).and("shadow", group.shadow());
  }

  private BlockQuery query(Request request, int defaultRows) {
    BlockQuery query =
        new BlockQuery()
            .user(request.parameter("user"))
            .ip(request.parameter("ip"))
            .rule(request.parameter("rule"));
    String key = request.parameter("key");
    if (key != null) {
      query.key(key, folded(key, request.parameter("rule")));
    }
    if (request.parameter("from") != null) {
      query.from(millis(request, "from", 0));
    }
    if (request.parameter("to") != null) {
      query.to(millis(request, "to", 1));
    }
    try {
      return query.page(
          request.number("offset", 0, 0, BlockQuery.MAX_ROWS),
          request.number("limit", defaultRows, 1, BlockQuery.MAX_ROWS));
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, String.valueOf(e.getMessage()));
    }
  }

  /** The forms of a key under this rule, or with none named under any, where it ignores case. */
  private List<String> folded(String key, @Nullable String ruleId) {
    return weir.rules().rules().stream()
        .filter(rule -> ruleId == null || rule.id().equals(ruleId))
        .map(Rule::keyFormat)
        .filter(KeyFormat::ignoresCase)
        .findAny()
        .map(format -> format.spellings(key))
        .orElse(Collections.emptyList());
  }

  /** An instant; or for a date, the start of the day that is {@code daysLater} than it. */
  private long millis(Request request, String name, int daysLater) {
    // An offset's plus sign reads as a space unless it is escaped.
    String text = request.required(name).replace(' ', '+');
    try {
      return text.contains("T")
          ? OffsetDateTime.parse(text).toInstant().toEpochMilli()
          : LocalDate.parse(text)
              .plusDays(daysLater)
              .atStartOfDay(weir.rules().config().timezone())
              .toInstant()
              .toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw new Refusal(
          400, name + " must be a date or an instant, as in 2030-01-31 or 2030-01-31T18:00:00Z");
    }
  }

  private interface Rows {
    void writeTo(RowWriter out) throws IOException;
  }

  private interface RowWriter {
    void write(Json row) throws IOException;
  }
}
