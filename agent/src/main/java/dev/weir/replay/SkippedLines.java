package dev.weir.replay;

import dev.weir.base.Log;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines that a replay left out. */
final class SkippedLines {
  private static final int SHOWN_CHARACTERS = 200;

  /** Queries, path parameters and a URL's user, any of which may hold a secret. */
  private static final Pattern SECRETS = Pattern.compile("(?<=[?;])\\S+|(?<=://)[^\\s/]+(?=@)");

  long unreadable;

  /** Readable, but too far out of order to sort. */
  long late;

  /** The first unreadable line, with its file and number, and with secrets masked. */
  @Nullable String firstUnreadable;

  void unreadable(Path file, long number, String text) {
    if (unreadable++ == 0) {
      String shown = SECRETS.matcher(text).replaceAll("***");
      if (shown.length() > SHOWN_CHARACTERS) {
        shown = shown.substring(0, SHOWN_CHARACTERS) + "...";
      }
      firstUnreadable = file + ":" + number + ": " + Log.oneLine(shown);
    }
  }

  long total() {
    return unreadable + late;
  }
}
