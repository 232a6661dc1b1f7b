package dev.weir.redis.client;

import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Puts what went wrong into an operator's words. */
final class Failures {
  /** Unanchored, as Redis 5 and 6 wrap the error of a command that a script ran. */
  private static final Pattern OF_THE_SERVER =
      Pattern.compile(
          "\\b(OOM|READONLY|LOADING|BUSY|MASTERDOWN|MISCONF|NOREPLICAS|NOAUTH|DENIED) "
              + "|CLUSTERDOWN The cluster|max number of clients");

  private Failures() {}

  /** Whether this error reply is about the whole server, and not only about one call's keys. */
  static boolean concernsServer(Throwable error) {
    return OF_THE_SERVER.matcher(String.valueOf(error.getMessage())).find();
  }

  static boolean spansSlots(Throwable error) {
    return String.valueOf(error.getMessage()).contains("CROSSSLOT");
  }

  static boolean isMidMigration(Throwable error) {
    return String.valueOf(error.getMessage()).startsWith("TRYAGAIN");
  }

  static boolean needsPassword(Throwable error) {
    return String.valueOf(error.getMessage()).startsWith("NOAUTH");
  }

  static boolean lacksPermission(Throwable error) {
    return String.valueOf(error.getMessage()).startsWith("NOPERM");
  }

  static String describe(String address, Throwable thrown) {
    return "Redis at " + address + ": " + cause(thrown);
  }

  private static String cause(Throwable thrown) {
    if (thrown instanceof SocketTimeoutException) {
      return "no reply (" + thrown.getMessage() + ")";
    }
    if (thrown instanceof UnknownHostException) {
      return "unknown host";
    }
    if (thrown instanceof SSLException) {
      return "TLS failed (" + thrown.getMessage() + ")";
    }
    if (thrown.getCause() != null) {
      return cause(thrown.getCause());
    }
    return thrown.getMessage() == null || thrown instanceof Error
        ? thrown.toString()
        : explain(thrown.getMessage());
  }

  private static String explain(String error) {
    // A server that does not know AUTH quotes its arguments.
    String text = error.replaceFirst("(?s), with args beginning.*", "");
    if (text.contains("OOM ")) {
      return "out of memory (" + text + ")";
    }
    if (text.contains("READONLY ")) {
      return "a read-only replica (" + text + ")";
    }
    if (text.startsWith("WRONGPASS") || text.startsWith("ERR invalid password")) {
      return "wrong user name or password (" + text + ")";
    }
    if (text.startsWith("MOVED")) {
      return "part of a cluster, so list it under store.cluster (" + text + ")";
    }
    if (text.startsWith("NOAUTH")) {
      return "a password is needed (" + text + ")";
    }
    return text.startsWith("Unexpected end of stream") ? "the connection was closed" : text;
  }
}
