package dev.weir.limit;

import dev.weir.base.Durations;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** What a limit counts over: a length of time, or whole days of the calendar. */
public final class Window {
  /** Its usual length. A day of the calendar can be an hour shorter or longer. */
  public final long millis;

  public Window(long millis) {
    this.millis = millis;
  }

  /** Whether a fixed window of this kind begins at midnight in the rules' time zone. */
  public boolean followsCalendar() {
    return millis % Durations.DAY == 0;
  }

  /** When the fixed window that holds {@code now} ends. */
  long end(long now, ZoneId zone) {
    if (!followsCalendar()) {
      return now - Math.floorMod(now, millis) + millis;
    }
    long days = millis / Durations.DAY;
    long today = Instant.ofEpochMilli(now).atZone(zone).toLocalDate().toEpochDay();
    LocalDate firstDayOfNext = LocalDate.ofEpochDay(today - Math.floorMod(today, days) + days);
    return firstDayOfNext.atStartOfDay(zone).toInstant().toEpochMilli();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Window && ((Window) other).millis == millis;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(millis);
  }

  /** As it follows the slash of a limit: {@code min}, {@code 5min}. */
  @Override
  public String toString() {
    String length = Durations.format(millis);
    boolean oneUnit = length.charAt(0) == '1' && Character.isLetter(length.charAt(1));
    return oneUnit ? length.substring(1) : length;
  }
}
