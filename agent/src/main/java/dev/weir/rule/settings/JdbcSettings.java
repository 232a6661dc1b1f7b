package dev.weir.rule.settings;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The database that holds the block log. The URL and the password are never to be shown. */
public final class JdbcSettings extends Settings {
  public final String url;
  public final @Nullable String user;
  public final @Nullable String password;

  /** The driver's jar, or null for a driver on the application's class path. */
  public final @Nullable Path driver;

  public JdbcSettings(
      String url, @Nullable String user, @Nullable String password, @Nullable Path driver) {
    this.url = url;
    this.user = user;
    this.password = password;
    this.driver = driver;
  }

  @Override
  List<?> all() {
    return Arrays.asList(url, user, password, driver);
  }
}
