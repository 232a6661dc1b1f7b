package dev.weir.blocklog;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The shape of the table {@code weir_blocks}. */
final class BlockTable {
  /** One for each {@link BlockRow.Field}, clear of the words that SQL reserves. */
  private static final List<String> TEXTS =
      Arrays.asList(
          "node",
          "rule_id",
          "reason",
          "rule_limit",
          "endpoint",
          "path",
          "user_name",
          "ip",
          "rule_key");

  /** The time, the texts, shadow and the count. */
  static final String ROW = "time_ms, " + String.join(", ", TEXTS) + ", shadow, repeats";

  static final String INSERT =
      "INSERT INTO weir_blocks (app, bytes, "
          + ROW
          + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

  /** Fails where {@link #INSERT} would for want of a right, or in a read-only database. */
  static final String INSERT_NOTHING =
      "INSERT INTO weir_blocks (app, bytes, "
          + ROW
          + ") SELECT app, bytes, "
          + ROW
          + " FROM weir_blocks WHERE 1 = 0";

  /** A key that all callers share is known by its rule's id, as it is among the busiest keys. */
  static final String KEY = "COALESCE(NULLIF(rule_key, ''), rule_id)";

  private BlockTable() {}

  /** What reports filter and group by: an anonymous caller's user is the address. */
  static String reported(BlockRow.Field field) {
    if (field == BlockRow.Field.KEY) {
      return KEY;
    }
    return field == BlockRow.Field.USER
        ? "COALESCE(NULLIF(user_name, ''), ip)"
        : TEXTS.get(field.index());
  }

  /** Looks first, so that an account without the right to create can use a table made for it. */
  static boolean createIfAbsent(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (exists(statement)) {
        return false;
      }
      try {
        statement.execute(definition(connection.getMetaData().getDatabaseProductName()));
        statement.execute("CREATE INDEX weir_blocks_time ON weir_blocks (app, time_ms)");
      } catch (SQLException e) {
        // Another JVM may have come first.
        if (!exists(statement)) {
          throw e;
        }
      }
      return true;
    }
  }

  private static boolean exists(Statement statement) {
    try {
      return statement.execute("SELECT 1 FROM weir_blocks WHERE 1 = 0");
    } catch (SQLException absent) {
      return false;
    }
  }

  private static String definition(String product) {
    String texts =
        TEXTS.stream()
            .map(name -> name + " VARCHAR(1024) NOT NULL")
            .collect(Collectors.joining(", "));
    String key = TableKey.column(product);
    return "CREATE TABLE weir_blocks (app VARCHAR(190) NOT NULL, time_ms BIGINT NOT NULL, "
        + texts
        + ", shadow BOOLEAN NOT NULL, repeats BIGINT NOT NULL, bytes INTEGER NOT NULL"
        + (key.isEmpty() ? ")" : ", " + key + ")")
        + collation(product);
  }

  /** By default these two take "Ann", "ann" and "ann " for one user. */
  private static String collation(String product) {
    if (product.equals("MariaDB")) {
      return " CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin";
    }
    return product.equals("MySQL") ? " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin" : "";
  }
}
