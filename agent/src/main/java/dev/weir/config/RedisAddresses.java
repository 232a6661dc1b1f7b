package dev.weir.config;

import dev.weir.rule.settings.RedisSettings;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a Redis URL or node. No message repeats the text, which may hold a password. */
final class RedisAddresses {
  static final int REDIS_PORT = 6379;
  static final int SENTINEL_PORT = 26379;

  /** The credentials run to the last at sign, as a password from a variable is seldom encoded. */
  private static final Pattern URL =
      Pattern.compile("(?is)redis(s?)://(?:(.*)@)?([^/@]*)(?:/(\\d{0,5}))?");

  private static final Pattern NODE =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+\\])(?::(\\d{1,5}))?");

  private RedisAddresses() {}

  static RedisSettings.Draft url(String text, RedisSettings.Draft settings) {
    Matcher parts = URL.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "not a Redis URL; write redis://[user:password@]host[:port][/database], or rediss:// for TLS");
    }
    settings.nodes = Collections.singletonList(node(parts.group(3), REDIS_PORT));
    settings.mode = RedisSettings.Mode.SINGLE;
    if (!parts.group(1).isEmpty()) {
      settings.tls = true;
    }
    if (parts.group(2) != null) {
      credentials(parts.group(2), settings);
    }
    String database = parts.group(4);
    if (database != null && !database.isEmpty()) {
      settings.database = Integer.parseInt(database);
    }
    return settings;
  }

  static String node(String text, int defaultPort) {
    Matcher parts = NODE.matcher(text);
    int port =
        !parts.matches()
            ? 0
            : parts.group(2) == null ? defaultPort : Integer.parseInt(parts.group(2));
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException(
          "not a host and port; write host:" + defaultPort + ", with an IPv6 address in brackets");
    }
    return parts.group(1) + ":" + port;
  }

  /** With no colon it is all password, as redis-cli reads it. */
  private static void credentials(String text, RedisSettings.Draft settings) {
    int colon = text.indexOf(':');
    if (colon > 0) {
      settings.username = decoded(text.substring(0, colon));
    }
    if (colon + 1 < text.length()) {
      settings.password = decoded(text.substring(colon + 1));
    }
  }

  private static String decoded(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), "UTF-8");
    } catch (IllegalArgumentException | UnsupportedEncodingException e) {
      // Not chained: the decoder's message quotes the password.
      throw new IllegalArgumentException(
          "a percent sign in a URL starts an escape; write the password under its own key, password");
    }
  }
}
