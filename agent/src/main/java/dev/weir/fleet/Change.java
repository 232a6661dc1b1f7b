package dev.weir.fleet;

import org.jspecify.annotations.Nullable;

/** One thing that an operator did. Its values must already be masked; long ones are cut. */
public final class Change {
  /** How many a history keeps. */
  public static final int MOST_KEPT = 500;

  private static final int MOST_CHARACTERS = 1_000;

  /** In epoch milliseconds. */
  public final long time;

  /** Where it was done. */
  public final String node;

  /** {@code put}, {@code delete} or {@code unblock}. */
  public final String action;

  public final String field;
  public final @Nullable String before;
  public final @Nullable String after;

  public Change(
      long time,
      String node,
      String action,
      String field,
      @Nullable String before,
      @Nullable String after) {
    this.time = time;
    this.node = node;
    this.action = action;
    this.field = cut(field);
    this.before = before == null ? null : cut(before);
    this.after = after == null ? null : cut(after);
  }

  @SuppressWarnings("UnusedMethod") // For Gson.
  private Change() {
    this(0, "", "", "", null, null);
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) <= MOST_CHARACTERS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MOST_CHARACTERS)) + "...";
  }
}
