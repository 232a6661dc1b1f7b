package dev.weir.edit;

import dev.weir.rule.pattern.NamePattern;
import dev.weir.rule.pattern.UriPattern;

/** Tells whether what an operator typed for a new rule is a path or an endpoint's name. */
final class Targets {
  private static final String TARGET = "target";

  private Targets() {}

  /** The field of the entry that would make the rule. */
  static String field(String target, Editor editor) {
    if (target.isEmpty()) {
      throw new Mistake(null, "Enter a target to see what the rule would do.");
    }
    if (Editor.rule(editor.rules, target) != null) {
      return "rule." + target;
    }
    try {
      return isPath(target, editor)
          ? "dynuri." + UriPattern.parse(target).text()
          : "dyn." + NamePattern.parse(target).text();
    } catch (IllegalArgumentException e) {
      throw new Mistake(
          TARGET,
          isPath(target, editor)
              ? e.getMessage()
              : "neither a path nor an endpoint's name; write one such as POST /login, or stock.*");
    }
  }

  /** {@code *.do} is a path, and {@code *.summary} a name where an endpoint has that name. */
  private static boolean isPath(String target, Editor editor) {
    if (!target.matches("\\*\\.\\w+")) {
      return target.contains("/") || target.contains(" *");
    }
    String ending = target.substring(1);
    return editor.endpoints.stream().noneMatch(endpoint -> endpoint.name().endsWith(ending))
        || editor.endpoints.stream()
            .flatMap(endpoint -> endpoint.uris().stream())
            .anyMatch(uri -> uri.endsWith(ending));
  }
}
