package dev.weir.config.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.rule.DynamicEntry;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The dynamic entries at one moment: their text, and its meaning. */
final class DynamicState {
  static final DynamicState EMPTY =
      new DynamicState(Collections.emptyMap(), Collections.emptyMap());

  final Map<String, String> values;
  final Map<String, DynamicEntry> parsed;

  private DynamicState(Map<String, String> values, Map<String, DynamicEntry> parsed) {
    this.values = values;
    this.parsed = parsed;
  }

  /** Parses only what has changed. */
  DynamicState with(Map<String, String> next) {
    Map<String, DynamicEntry> entries = new TreeMap<>();
    next.forEach(
        (field, value) -> {
          DynamicEntry known = value.equals(values.get(field)) ? parsed.get(field) : null;
          entries.put(field, known != null ? known : DynamicReader.read(field, value));
        });
    return new DynamicState(next, entries);
  }

  /** Why these entries are too much to hold, if they are. */
  static @Nullable String excess(Map<String, String> values) {
    long count = 0;
    long bytes = 0;
    for (Map.Entry<String, String> entry : values.entrySet()) {
      String field = entry.getKey();
      count += field.equals(DynamicEntry.ENABLED) || field.equals(DynamicEntry.LOG_ENABLED) ? 0 : 1;
      bytes += (field + entry.getValue()).getBytes(UTF_8).length;
    }
    return count > DynamicEntries.MOST_ENTRIES || bytes > DynamicEntries.MOST_BYTES
        ? DynamicEntries.TOO_MANY
        : null;
  }
}
