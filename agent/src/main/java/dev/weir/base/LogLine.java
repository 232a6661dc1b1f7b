package dev.weir.base;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is logged. It becomes text only when it is written, which spares the thread that logs. */
final class LogLine {
  final long time;
  final Log.Level level;
  final String message;

  /** Empty, or the lines of a stack trace. */
  final String trace;

  /** The line after this one, while both wait in a {@link LogWriter}. */
  @Nullable LogLine next;

  LogLine(long time, Log.Level level, String message, String trace) {
    this.time = time;
    this.level = level;
    this.message = message;
    this.trace = trace;
  }

  /** With its line ending. */
  String text() {
    String head = Instant.ofEpochMilli(time) + " [weir] " + level + " " + Log.oneLine(message);
    return head + System.lineSeparator() + trace;
  }
}
