package dev.weir.config;

import dev.weir.config.yaml.YamlNode;
import java.util.Map;

/** Reads header names and values, and refuses those that HTTP cannot carry. */
final class HeaderText {
  private HeaderText() {}

  static Map<String, String> read(YamlNode block) {
    return block.pairs(HeaderText::name, node -> node.parse(HeaderText::value));
  }

  static String name(String text) {
    if (!text.matches("[\\w!#$%&'*+.^`|~-]+")) {
      throw new IllegalArgumentException(
          "no header can have that name; write one such as X-Real-IP, with no space or colon");
    }
    return text;
  }

  static String value(String text) {
    if (!text.matches("[ -~]+")) {
      throw new IllegalArgumentException(
          "a header's value is one line of ASCII; remove line breaks and other characters");
    }
    return text;
  }
}
