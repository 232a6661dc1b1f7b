package dev.weir.console;

import static dev.weir.console.server.Json.object;

import dev.weir.console.server.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** One thing that an operator should know. Its title says what is happening to calls. */
final class Banner {
  private final String tone;
  private final String label;
  private final String title;
  private final List<String> lines = new ArrayList<>();
  private final List<String> output = new ArrayList<>();
  private final List<String> details = new ArrayList<>();

  private Banner(String tone, String label, String title) {
    this.tone = tone;
    this.label = label;
    this.title = title;
  }

  /** {@code label} becomes the one-word state of the app if this banner is the first. */
  static Banner bad(String label, String title) {
    return new Banner("bad", label, title);
  }

  static Banner warn(String label, String title) {
    return new Banner("warn", label, title);
  }

  static Json badge(String label, String tone) {
    return object("label", label).and("tone", tone);
  }

  Banner line(String line) {
    lines.add(line);
    return this;
  }

  Banner lines(Collection<String> more) {
    lines.addAll(more);
    return this;
  }

  /** Lines as a command prints them. */
  Banner output(Collection<String> more) {
    output.addAll(more);
    return this;
  }

  /** Causes, which the page folds away. */
  Banner details(Collection<String> more) {
    details.addAll(more);
    return this;
  }

  Json badge() {
    return badge(label, tone);
  }

  Json json() {
    return object("tone", tone)
        .and("title", title)
        .and("lines", lines)
        .and("output", output)
        .and("details", details);
  }
}
