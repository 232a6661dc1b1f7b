package dev.weir.config.dynamic;

import dev.weir.config.yaml.TextFile;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the dynamic entries are kept, as text. One thread at a time calls it. An IOException's
 * message names the place and the cause, and is fit to show.
 */
public interface DynamicEntries {
  /** The switches {@code enabled} and {@code log.enabled} do not count towards this. */
  int MOST_ENTRIES = 10_000;

  int MOST_VALUE_BYTES = 64 * 1024;

  /** Of all fields and values together. */
  int MOST_BYTES = TextFile.MOST_BYTES;

  String TOO_MANY = "the dynamic entries are limited to 10,000, and 3 MB in all; delete some";

  /** As an expected value: the field must not be there. No valid value holds a NUL. */
  String ABSENT = "\0";

  /** Every field with its value. An oversized value may be cut short, but is still oversized. */
  Map<String, String> read() throws IOException;

  /**
   * Sets a field, or removes it if {@code value} is null, in one atomic step.
   *
   * @param expected the value that the field must have now, {@link #ABSENT}, or null for either
   * @return false if it has another, in which case nothing is written
   */
  boolean write(String field, @Nullable String value, @Nullable String expected) throws IOException;

  /** Changes no entry, but fails where a write would. */
  void checkWritable() throws IOException;

  /** How far the store's clock was ahead of this JVM's at the last read. Any thread may ask. */
  default long skewMillis() {
    return 0;
  }
}
