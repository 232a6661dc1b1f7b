package dev.weir.rule.pattern;

import java.util.Collections;

/** A {@code module.Class.method} name, in which {@code *} is any run of characters. */
public final class NamePattern extends TargetPattern {
  private NamePattern(String text) {
    super(text, text.replaceAll("\\*+", "*"), Collections.emptyList());
  }

  public static NamePattern parse(String written) {
    String text = clean(written);
    if (text.contains("/")) {
      throw new IllegalArgumentException("a name has no slash; for a path use uri instead of name");
    }
    if (text.matches(".*[\\s#(),?].*") || !text.matches(".*[.*].*")) {
      throw new IllegalArgumentException(
          "not an endpoint name; write module.Class.method, as in stock.ReportController.summary or"
              + " stock.*");
    }
    return new NamePattern(text);
  }
}
