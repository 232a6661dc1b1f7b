package dev.weir.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A real PostgreSQL or MariaDB on a free loopback port, with its data in a temporary folder. */
public final class DatabaseServer implements AutoCloseable {
  public static final String USER = "weir";
  public static final String PASSWORD = "s3cret-word";

  private final int port = Ports.free();
  private final Path folder = Files.createTempDirectory("weir-database");
  private final String data = folder.resolve("data").toString();
  private final String url;
  private List<String> command;
  private Process process;

  private DatabaseServer(String scheme, String database) throws IOException {
    url = "jdbc:" + scheme + "://127.0.0.1:" + port + "/" + database;
  }

  public static DatabaseServer postgres() throws IOException {
    DatabaseServer server = new DatabaseServer("postgresql", "postgres");
    Path password = Files.writeString(server.folder.resolve("password"), PASSWORD);
    server.setUp(
        server.postgresCommand(
            "initdb", "-N -A password -E UTF8 --no-locale -U " + USER, "--pwfile=" + password));
    server.command =
        server.postgresCommand("postgres", "-F -h 127.0.0.1 -p " + server.port, "-k", "");
    server.start();
    return server;
  }

  public static DatabaseServer mariadb() throws IOException {
    DatabaseServer server = new DatabaseServer("mariadb", "weir");
    Path grants =
        Files.writeString(
            server.folder.resolve("grants.sql"),
            "CREATE DATABASE IF NOT EXISTS weir;\n"
                + "GRANT ALL ON *.* TO %s@'127.0.0.1' IDENTIFIED BY '%s' WITH GRANT OPTION;\n"
                    .formatted(USER, PASSWORD));
    server.setUp(server.mariadbCommand("mariadb-install-db", "--skip-test-db"));
    server.command =
        server.mariadbCommand(
            onPathOrIn(Path.of("/usr/sbin"), "mariadbd"),
            "--bind-address=127.0.0.1",
            "--port=" + server.port,
            "--socket=" + server.folder.resolve("socket"),
            "--init-file=" + grants);
    server.start();
    return server;
  }

  public String url() {
    return url;
  }

  /** The jar that holds this server's driver. */
  public Path driver() throws Exception {
    Class<?> driver = DriverManager.getDriver(url).getClass();
    return Path.of(driver.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  public void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url, USER, PASSWORD);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public void start() throws IOException {
    Path log = folder.resolve("server.log");
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Await.until(() -> !process.isAlive() || answers(), () -> "no answer; see " + log);
    if (!process.isAlive()) {
      throw new IOException(Files.readString(log));
    }
  }

  public void stop() {
    // PostgreSQL would wait for its clients, each of which has a process.
    process.descendants().forEach(ProcessHandle::destroy);
    process.destroy();
    process.onExit().join();
  }

  @Override
  public void close() {
    stop();
    Commands.output(List.of("rm", "-rf", folder.toString()));
  }

  private boolean answers() {
    try {
      execute("SELECT 1");
      return true;
    } catch (SQLException notYet) {
      return false;
    }
  }

  private void setUp(List<String> initialise) throws IOException {
    String output = Commands.output(initialise);
    if (!Files.isDirectory(Path.of(data))) {
      throw new IOException(output);
    }
  }

  private List<String> postgresCommand(String program, String flags, String... more)
      throws IOException {
    List<String> words = new ArrayList<>();
    // PostgreSQL refuses to run as root.
    if (System.getProperty("user.name").equals("root")) {
      Commands.output(List.of("chown", "-R", "postgres", folder.toString()));
      words.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
    }
    words.addAll(List.of(onPathOrIn(Path.of("/usr/lib/postgresql"), program), "-D", data));
    words.addAll(List.of(flags.split(" ")));
    words.addAll(List.of(more));
    return words;
  }

  private List<String> mariadbCommand(String program, String... more) {
    List<String> words = new ArrayList<>(List.of(program, "--no-defaults", "--datadir=" + data));
    words.add("--user=" + System.getProperty("user.name"));
    words.addAll(List.of("--skip-name-resolve", "--innodb-log-file-size=8M"));
    words.addAll(List.of(more));
    return words;
  }

  /** Debian keeps both servers off a user's PATH. */
  private static String onPathOrIn(Path folder, String program) throws IOException {
    if (!Files.isDirectory(folder)) {
      return program;
    }
    try (Stream<Path> found = Files.find(folder, 3, (path, attributes) -> path.endsWith(program))) {
      return found.map(Path::toString).max(Comparator.naturalOrder()).orElse(program);
    }
  }
}
