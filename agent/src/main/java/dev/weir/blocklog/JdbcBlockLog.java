package dev.weir.blocklog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.base.Durations;
import dev.weir.rule.settings.JdbcSettings;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The block log in a table, which apps may share. Every value travels as a parameter. */
public final class JdbcBlockLog implements BlockLog {
  private static final int FETCH_ROWS = 1_000;
  private static final long MEASURE_MILLIS = 10 * Durations.MINUTE;
  private static final int MEASURES_PER_CAP = 16;

  private final Database database;
  private final String app;
  private final BlockLimits limits;
  private long bytesSinceMeasure;
  private long measured;

  /** The table gets its key before the first tidy, and is looked at again after one that fails. */
  private boolean tidied;

  private long migrated;

  /** Loads no driver and makes no connection until it is used. */
  public JdbcBlockLog(JdbcSettings settings, String app, BlockLimits limits) {
    this.database = new Database(settings, BlockTable::createIfAbsent);
    this.app = app;
    this.limits = limits;
  }

  @Override
  public void append(List<BlockRow> rows) throws IOException {
    bytesSinceMeasure += database.run(connection -> insert(connection, rows));
  }

  @Override
  public void tidy() throws IOException {
    if (!tidied && Math.abs(limits.now() - migrated) >= Durations.MINUTE) {
      migrated = limits.now();
      TableKey.migrate(database);
    }
    tidied = false;
    // Measuring reads every row, so it waits until enough has been written to matter.
    boolean measure =
        bytesSinceMeasure > limits.maxBytes() / MEASURES_PER_CAP
            || Math.abs(limits.now() - measured) > MEASURE_MILLIS;
    long oldest = Math.max(limits.oldest(), measure ? oldestWithinCap() : Long.MIN_VALUE);
    String sql = "DELETE FROM weir_blocks WHERE app = ? AND time_ms < ?";
    database.run(
        connection -> {
          try (PreparedStatement delete = connection.prepareStatement(sql)) {
            bind(delete, Arrays.asList(app, oldest));
            return delete.executeUpdate();
          }
        });
    tidied = true;
    if (measure) {
      bytesSinceMeasure = 0;
      measured = limits.now();
    }
  }

  @Override
  public BlockRows read(BlockQuery query) throws IOException {
    List<Object> values = new ArrayList<>();
    String sql = "SELECT time_ms" + matching(query, values) + " ORDER BY time_ms DESC LIMIT ?";
    values.add(query.offset() + query.limit());
    LongStream.Builder times = LongStream.builder();
    select(sql, values, result -> times.add(result.getLong(1)));
    return new TableRows(
        (earliest, latest, offset, limit) ->
            slice(query.upTo(latest).from(earliest), offset, limit),
        times.build().toArray(),
        query.offset());
  }

  private List<BlockRow> slice(BlockQuery query, int offset, int limit) throws IOException {
    List<Object> values = new ArrayList<>();
    String sql =
        "SELECT "
            + BlockTable.ROW
            + matching(query, values)
            + " ORDER BY time_ms DESC, node, rule_id, rule_key, path, user_name, ip, reason, shadow"
            + " LIMIT ? OFFSET ?";
    Collections.addAll(values, limit, offset);
    List<BlockRow> rows = new ArrayList<>();
    select(sql, values, result -> rows.add(row(result)));
    return rows;
  }

  @Override
  public List<BlockGroup> groups(BlockQuery query, BlockGroup.By by) throws IOException {
    boolean byDay = by == BlockGroup.By.DAY;
    BlockRow.Field field = by == BlockGroup.By.USER ? BlockRow.Field.USER : BlockRow.Field.RULE;
    String group = byDay ? startOf(BlockTotals.QUARTER_HOUR) : BlockTable.reported(field);
    List<Object> values = new ArrayList<>();
    BlockTotals totals = new BlockTotals(by, limits);
    String rows =
        by == BlockGroup.By.RULE
            ? matching(query, values)
            : SameCalls.once(matching(query, values));
    select(
        "SELECT " + group + ", shadow, SUM(repeats)" + rows + " GROUP BY 1, 2",
        values,
        result ->
            totals.add(
                byDay ? totals.day(result.getLong(1)) : result.getString(1),
                result.getBoolean(2),
                result.getLong(3)));
    return totals.result();
  }

  @Override
  public void close() {
    database.close();
  }

  /** Gives the bytes that the rows would take in a file, which is what the cap counts. */
  private long insert(Connection connection, List<BlockRow> rows) throws SQLException {
    if (rows.isEmpty()) {
      try (Statement probe = connection.createStatement()) {
        return probe.executeUpdate(BlockTable.INSERT_NOTHING);
      }
    }
    long total = 0;
    try (PreparedStatement insert = connection.prepareStatement(BlockTable.INSERT)) {
      for (BlockRow row : rows) {
        int bytes = RowLine.of(row).getBytes(UTF_8).length;
        List<Object> values = new ArrayList<>(Arrays.asList(app, bytes, row.time()));
        Stream.of(BlockRow.Field.values()).map(row::text).forEach(values::add);
        values.add(row.shadow());
        values.add(row.count());
        bind(insert, values);
        insert.addBatch();
        total += bytes;
      }
      insert.executeBatch();
    }
    return total;
  }

  private long oldestWithinCap() throws IOException {
    AtomicLong oldest = new AtomicLong();
    select(
        "SELECT MAX(time_ms) FROM (SELECT time_ms, SUM(bytes) OVER (ORDER BY time_ms DESC) AS total"
            + " FROM weir_blocks WHERE app = ?) sizes WHERE total > ?",
        Arrays.asList(app, limits.maxBytes()),
        result -> oldest.set(result.getLong(1) + 1));
    return oldest.get();
  }

  private String matching(BlockQuery query, List<Object> values) {
    StringBuilder sql =
        new StringBuilder(" FROM weir_blocks WHERE app = ? AND time_ms >= ? AND time_ms < ?");
    Collections.addAll(values, app, query.from(limits), query.to());
    for (Map.Entry<BlockRow.Field, List<String>> filter : query.filters().entrySet()) {
      String marks = String.join(", ", Collections.nCopies(filter.getValue().size(), "?"));
      sql.append(" AND ").append(BlockTable.reported(filter.getKey()));
      sql.append(" IN (").append(marks).append(')');
      values.addAll(filter.getValue());
    }
    if (query.shadow() != null) {
      sql.append(" AND shadow = ?");
      values.add(query.shadow());
    }
    BlockSearch search = query.search();
    return search == null ? sql.toString() : sql + " AND " + search.sql(values);
  }

  private void select(String sql, List<Object> values, EachResult each) throws IOException {
    database.run(
        connection -> {
          try (PreparedStatement select = connection.prepareStatement(sql)) {
            bind(select, values);
            select.setFetchSize(FETCH_ROWS);
            try (ResultSet result = select.executeQuery()) {
              while (result.next()) {
                each.accept(result);
              }
            }
          }
          return true;
        });
  }

  private static String startOf(long millis) {
    return "time_ms - MOD(time_ms, " + millis + ")";
  }

  private static void bind(PreparedStatement statement, List<Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  private static BlockRow row(ResultSet result) throws SQLException {
    List<String> texts = new ArrayList<>();
    for (BlockRow.Field field : BlockRow.Field.values()) {
      texts.add(result.getString(field.index() + 2));
    }
    return new BlockRow(
        result.getLong("time_ms"), texts, result.getBoolean("shadow"), result.getLong("repeats"));
  }

  private interface EachResult {
    void accept(ResultSet result) throws SQLException;
  }
}
