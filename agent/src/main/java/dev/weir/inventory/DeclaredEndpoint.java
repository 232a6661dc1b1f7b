package dev.weir.inventory;

import dev.weir.reflect.Types;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One mapping of one endpoint, in text alone. Its name follows from the rules in force. */
public final class DeclaredEndpoint {
  private static final Pattern REST_OF_PATH = Pattern.compile("\\{\\*[^}]*}");
  private static final Pattern VARIABLE_WITH_REGEX =
      Pattern.compile("\\{([^:{}]+):(?:[^{}]|\\{[^{}]*})*}");

  final String kind;
  final String className;
  final String method;

  /** Empty for any verb. */
  final List<String> verbs;

  final List<String> uris;

  public DeclaredEndpoint(
      String kind, Class<?> type, String method, Collection<?> verbs, List<String> uris) {
    this(kind, Types.ownName(type), method, verbs, uris);
  }

  public DeclaredEndpoint(
      String kind, String className, String method, Collection<?> verbs, List<String> uris) {
    this.kind = kind;
    this.className = className;
    this.method = method;
    this.verbs = verbs.stream().map(Object::toString).collect(Collectors.toList());
    this.uris = uris;
  }

  /** A framework's path template, as a {@code uri} rule writes it. */
  public static String asRulePattern(Object template) {
    String pattern = REST_OF_PATH.matcher(template.toString()).replaceAll("**");
    return VARIABLE_WITH_REGEX.matcher(pattern).replaceAll("{$1}");
  }
}
