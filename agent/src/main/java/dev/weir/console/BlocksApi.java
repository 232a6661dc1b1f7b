package dev.weir.console;

import static dev.weir.console.Json.each;
import static dev.weir.console.Json.object;

import dev.weir.base.Words;
import dev.weir.report.BlockGroup;
import dev.weir.report.BlockQuery;
import dev.weir.rule.KeyFormat;
import dev.weir.rule.Rule;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The route that reports on the block log. */
final class BlocksApi {
  private static final int PAGE_ROWS = 100;

  /** An answer is built in the app's heap. */
  private static final int MOST_ROWS = 10_000;

  private static final List<String> GROUP_COLUMNS = Arrays.asList("group", "count", "shadow");
  private static final List<String> ROW_COLUMNS =
      Arrays.asList(
          "time node rule reason limit endpoint path user ip key shadow count".split(" ", -1));

  private final Subject weir;

  BlocksApi(Subject weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read("GET", "/api/blocks", (request, role) -> report(request));
  }

  /** One at a time, as a report may read the whole log on the app's processors. */
  private synchronized Reply report(Request request) throws IOException {
    request.takes("group", "from", "to", "user", "ip", "rule", "key", "limit", "offset", "format");
    boolean csv = isCsv(request);
    BlockQuery query = query(request, csv ? MOST_ROWS : PAGE_ROWS);
    String group = request.parameter("group");
    List<Json> rows =
        group == null
            ? each(weir.blocks.rows(query), row -> new Json(row.toJson()))
            : each(weir.blocks.groups(query, grouping(group)), BlocksApi::group);
    return csv
        ? Reply.text("text/csv", Csv.of(group == null ? ROW_COLUMNS : GROUP_COLUMNS, rows))
            .with("Content-Disposition", "attachment; filename=\"blocked.csv\"")
        : Reply.json(rows);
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
          request.number("limit", defaultRows, 1, MOST_ROWS));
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
}
