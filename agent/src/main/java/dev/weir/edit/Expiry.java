package dev.weir.edit;

import dev.weir.base.Durations;
import dev.weir.config.dynamic.DynamicRules.Entry;
import dev.weir.rule.DynamicEntry;
import dev.weir.rule.snapshot.Snapshot;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The choices of how long an entry lasts. */
final class Expiry {
  static final String FOR_GOOD = "good";
  static final String HOUR = "hour";
  static final String DAY = "day";
  static final String AS_IT_IS = "same";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private Expiry() {}

  /** Labels by choice, for a change to this entry. */
  static Map<String, String> choices(@Nullable Entry entry, Snapshot rules) {
    Map<String, String> choices = new LinkedHashMap<>();
    choices.put(FOR_GOOD, "For good");
    choices.put(HOUR, "For an hour");
    choices.put(DAY, "For a day");
    if (entry != null && ends(entry)) {
      choices.put(AS_IT_IS, until(entry, rules));
    }
    return choices;
  }

  /** The value of {@code expires}, or null for none. */
  static @Nullable String expires(String choice, @Nullable Entry entry, long now) {
    if (choice.equals(AS_IT_IS) && entry != null) {
      return Instant.ofEpochMilli(entry.expiresAt()).toString();
    }
    long end = now + (choice.equals(DAY) ? Durations.DAY : Durations.HOUR);
    return choice.equals(FOR_GOOD)
        ? null
        : Instant.ofEpochSecond(end / Durations.SECOND).toString();
  }

  static boolean ends(Entry entry) {
    return entry.expiresAt() != DynamicEntry.NEVER;
  }

  static String until(Entry entry, Snapshot rules) {
    return "Until " + time(Instant.ofEpochMilli(entry.expiresAt()), rules.config.timezone);
  }

  static String time(Instant instant, ZoneId zone) {
    return TIME.format(instant.atZone(zone));
  }
}
