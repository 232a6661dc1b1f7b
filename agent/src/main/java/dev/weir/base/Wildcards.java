package dev.weir.base;

/** Matches text against one pattern in which {@code *} is any run of characters. */
public final class Wildcards {
  private Wildcards() {}

  public static boolean match(String pattern, String text) {
    int star = pattern.indexOf('*');
    if (star < 0 || !text.regionMatches(0, pattern, 0, star)) {
      return pattern.equals(text);
    }
    int at = star;
    for (int next = pattern.indexOf('*', star + 1);
        next >= 0;
        next = pattern.indexOf('*', star + 1)) {
      at = text.indexOf(pattern.substring(star + 1, next), at);
      if (at < 0) {
        return false;
      }
      at += next - star - 1;
      star = next;
    }
    String tail = pattern.substring(star + 1);
    return text.length() - at >= tail.length() && text.endsWith(tail);
  }
}
