package dev.weir.http;

import com.google.gson.JsonPrimitive;
import java.util.Locale;

/** How text is made safe inside a body of some content type. */
enum BodyFormat {
  JSON,
  SCRIPT,
  MARKUP,
  PLAIN;

  static BodyFormat of(String contentType) {
    String type = contentType.split(";", 2)[0].toLowerCase(Locale.ROOT);
    if (type.contains("json")) {
      return JSON;
    }
    if (type.contains("javascript")) {
      return SCRIPT;
    }
    return type.contains("html") || type.contains("xml") ? MARKUP : PLAIN;
  }

  /** The value as it must stand between quotes or tags to stay text. */
  String escape(String value) {
    switch (this) {
      case JSON:
        String quoted = new JsonPrimitive(value).toString();
        return quoted.substring(1, quoted.length() - 1);
      case SCRIPT:
        return JSON.escape(value).replace("'", "\\u0027").replace("<", "\\u003c");
      case MARKUP:
        return value
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;")
            .replace("'", "&#39;");
      default:
        return value;
    }
  }

  String toAscii(String body) {
    if (this == PLAIN) {
      return body;
    }
    StringBuilder ascii = new StringBuilder();
    String escape = this == MARKUP ? "&#x%x;" : "\\u%04x";
    (this == MARKUP ? body.codePoints() : body.chars())
        .forEach(
            c -> {
              if (c < 0x80) {
                ascii.append((char) c);
              } else {
                ascii.append(String.format(Locale.ROOT, escape, c));
              }
            });
    return ascii.toString();
  }
}
