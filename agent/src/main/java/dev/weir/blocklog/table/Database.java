package dev.weir.blocklog.table;

import dev.weir.base.Threads;
import dev.weir.rule.settings.JdbcSettings;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Queue;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Connections to the block log's database. Work runs on a few threads of its own, so that a wait is
 * bounded whatever the driver does. DriverManager is the app's, and is never asked.
 */
final class Database {
  /** What to do in one transaction. */
  interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  /** Reads the row that a result stands on. */
  interface RowReader {
    void accept(ResultSet result) throws SQLException;
  }

  private static final int FETCH_ROWS = 1_000;
  private static final int THREADS = 4;
  private static final int WAIT_SECONDS = 20;
  private static final int CHECK_SECONDS = 2;
  private static final Pattern URL_SECRET =
      Pattern.compile("(?i)(?:password=|//[^/:@]*:(?=[^/@]*@))([^&;@]+)");

  private final JdbcSettings settings;
  private final Work<?> prepare;
  private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          work -> Threads.daemon("jdbc", work));
  private volatile @Nullable URLClassLoader driverJar;

  /** Runs {@code prepare} on each new connection. */
  Database(JdbcSettings settings, Work<?> prepare) {
    this.settings = settings;
    this.prepare = prepare;
  }

  <T> T run(Work<T> work) throws IOException {
    try {
      return threads.submit(() -> transact(work)).get(WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      // The cause is left out, as drivers quote the URL.
      throw new IOException("database: " + withoutSecrets(String.valueOf(e.getCause())));
    } catch (TimeoutException e) {
      throw new IOException("database: no answer in " + WAIT_SECONDS + " s", e);
    } catch (RejectedExecutionException e) {
      throw new IOException("database: all " + THREADS + " connections are busy", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("database: interrupted", e);
    }
  }

  void select(String sql, List<Object> values, RowReader each) throws IOException {
    run(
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

  void update(String sql, Object... values) throws IOException {
    run(
        connection -> {
          try (PreparedStatement update = connection.prepareStatement(sql)) {
            bind(update, Arrays.asList(values));
            return update.executeUpdate();
          }
        });
  }

  static void bind(PreparedStatement statement, List<Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  void close() {
    threads.shutdownNow();
    closeIdle();
    discard(driverJar);
  }

  private <T> T transact(Work<T> work) throws SQLException, IOException {
    Thread.currentThread().setContextClassLoader(loader());
    Connection connection = idle.poll();
    try {
      if (connection == null || !connection.isValid(CHECK_SECONDS)) {
        discard(connection);
        connection = connect();
        // The driver gives up a second before the caller, so that its message is the one shown.
        connection.setNetworkTimeout(Runnable::run, (WAIT_SECONDS - 1) * 1_000);
        prepare.run(connection);
        connection.setAutoCommit(false);
      }
      T result = work.run(connection);
      connection.commit();
      idle.add(connection);
      connection = null;
      return result;
    } finally {
      discard(connection);
      if (threads.isShutdown()) {
        closeIdle();
      }
    }
  }

  private Connection connect() throws SQLException, IOException {
    Properties properties = new Properties();
    if (settings.user != null) {
      properties.setProperty("user", settings.user);
    }
    if (settings.password != null) {
      properties.setProperty("password", settings.password);
    }
    if (settings.url.startsWith("jdbc:postgresql:")) {
      // By default this driver waits for ever on a server that accepts and says nothing.
      properties.setProperty("socketTimeout", String.valueOf(WAIT_SECONDS));
    }
    for (Driver driver : ServiceLoader.load(Driver.class, loader())) {
      Connection connection = driver.connect(settings.url, properties);
      if (connection != null) {
        return connection;
      }
    }
    throw new SQLException("no driver takes block-log.jdbc.url; check it, and jdbc.driver");
  }

  private synchronized ClassLoader loader() throws IOException {
    Path jar = settings.driver;
    if (jar == null) {
      return ClassLoader.getSystemClassLoader();
    }
    URLClassLoader loader = driverJar;
    if (loader == null) {
      if (!Files.isRegularFile(jar)) {
        throw new NoSuchFileException(jar.toString(), null, "block-log.jdbc.driver is not a file");
      }
      ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();
      loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, platform);
      driverJar = loader;
    }
    return loader;
  }

  private String withoutSecrets(String message) {
    String shown = message.replace(settings.url, "(the URL)");
    for (Matcher secret = URL_SECRET.matcher(settings.url); secret.find(); ) {
      shown = shown.replace(secret.group(1), "***");
    }
    String password = settings.password;
    return password == null || password.isEmpty() ? shown : shown.replace(password, "***");
  }

  private void closeIdle() {
    for (Connection each = idle.poll(); each != null; each = idle.poll()) {
      discard(each);
    }
  }

  private static void discard(@Nullable AutoCloseable resource) {
    try {
      if (resource != null) {
        resource.close();
      }
    } catch (Exception ignored) {
      // It is broken already, and nothing uses it again.
    }
  }
}
