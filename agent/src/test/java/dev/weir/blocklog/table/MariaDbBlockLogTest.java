package dev.weir.blocklog.table;

import dev.weir.it.harness.DatabaseServer;
import java.io.IOException;
import java.sql.SQLException;

class MariaDbBlockLogTest extends JdbcContract {
  @Override
  DatabaseServer start() throws IOException {
    return DatabaseServer.mariadb();
  }

  @Override
  String sample() {
    return "blocks-mariadb.sql";
  }

  @Override
  String createRole(String name) throws SQLException {
    server.execute("CREATE USER " + name + "@'127.0.0.1' IDENTIFIED BY 'word'");
    return name + "@'127.0.0.1'";
  }
}
