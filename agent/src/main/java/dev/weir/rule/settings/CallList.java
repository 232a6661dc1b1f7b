package dev.weir.rule.settings;

import static java.util.Collections.emptyList;

import dev.weir.rule.pattern.NamePattern;
import dev.weir.rule.pattern.UriPattern;
import dev.weir.rule.source.Conditions;
import java.util.List;

/** The calls that {@code critical} or {@code low} lists. A call needs to match only one item. */
public final class CallList {
  public static final CallList NONE = new CallList(emptyList(), emptyList(), emptyList());

  public final List<UriPattern> uris;
  public final List<NamePattern> names;
  public final List<Conditions> conditions;

  public CallList(List<UriPattern> uris, List<NamePattern> names, List<Conditions> conditions) {
    this.uris = uris;
    this.names = names;
    this.conditions = conditions;
  }
}
