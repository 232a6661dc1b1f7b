package dev.weir.http;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a client's preference out of its {@code Accept} header. */
final class Accept {
  private static final Pattern QUALITY = Pattern.compile(";\\s*q=(\\d?\\.\\d{1,3}|\\d)");
  private static final List<String> HTML = Arrays.asList("*/*", "text/*", "text/html");
  private static final List<String> JSON =
      Arrays.asList("*/*", "application/*", "application/json");

  /** The latest header that was read. A flood repeats one, and most other clients share a few. */
  private static volatile Accept latest = new Accept("*/*");

  private final String header;
  private final boolean prefersHtml;

  private Accept(String header) {
    String[] ranges = header.toLowerCase(Locale.ROOT).split(",", -1);
    this.header = header;
    this.prefersHtml = quality(ranges, HTML) > quality(ranges, JSON);
  }

  /** Whether the client ranks HTML above JSON, as a browser does when it loads a page. */
  static boolean prefersHtml(@Nullable String header) {
    if (header == null) {
      return false;
    }
    Accept read = latest;
    if (!read.header.equals(header)) {
      read = new Accept(header);
      latest = read;
    }
    return read.prefersHtml;
  }

  /** The quality of the most specific range given; the spellings go from wide to narrow. */
  private static double quality(String[] ranges, List<String> spellings) {
    int narrowest = -1;
    double quality = 0;
    for (String range : ranges) {
      int specificity = spellings.indexOf(range.split(";", 2)[0].trim());
      if (specificity > narrowest) {
        narrowest = specificity;
        Matcher stated = QUALITY.matcher(range);
        quality = stated.find() ? Double.parseDouble(stated.group(1)) : 1;
      }
    }
    return quality;
  }
}
