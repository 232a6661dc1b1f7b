package dev.weir.http;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** One mapping of one endpoint, in text alone. Its name follows from the rules in force. */
public final class DeclaredEndpoint {
  final String kind;
  final String className;
  final String method;

  /** Empty for any verb. */
  final List<String> verbs;

  final List<String> uris;

  public DeclaredEndpoint(
      String kind, Class<?> type, String method, Collection<?> verbs, List<String> uris) {
    this(kind, EndpointNamer.ownName(type), method, verbs, uris);
  }

  public DeclaredEndpoint(
      String kind, String className, String method, Collection<?> verbs, List<String> uris) {
    this.kind = kind;
    this.className = className;
    this.method = method;
    this.verbs = verbs.stream().map(Object::toString).collect(Collectors.toList());
    this.uris = uris;
  }
}
