package dev.weir.weave;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The names of the classes woven so far, by what they are to Weir. */
public final class WovenClasses {
  public enum Kind {
    FILTERS("Filters"),
    SERVLETS("Servlets"),
    SPRING("Spring MVC classes"),
    JAX_RS("JAX-RS classes"),
    STRUTS("Struts classes"),
    PAGES("JSP classes"),
    LOGINS("Container logins"),
    METHODS("Classes with limited methods");

    private final String title;

    Kind(String title) {
      this.title = title;
    }
  }

  private final Map<Kind, Set<String>> names = new EnumMap<>(Kind.class);

  public WovenClasses() {
    for (Kind kind : Kind.values()) {
      names.put(kind, ConcurrentHashMap.newKeySet());
    }
  }

  public void add(Kind kind, String className) {
    Objects.requireNonNull(names.get(kind)).add(className);
  }

  public boolean has(Kind kind, String className) {
    return Objects.requireNonNull(names.get(kind)).contains(className);
  }

  public boolean hasAny(Kind kind) {
    return !Objects.requireNonNull(names.get(kind)).isEmpty();
  }

  /** Leaves out the kinds that have no class. */
  Map<String, SortedSet<String>> byTitle() {
    Map<String, SortedSet<String>> byTitle = new LinkedHashMap<>();
    names.forEach((kind, classes) -> byTitle.put(kind.title, new TreeSet<>(classes)));
    byTitle.values().removeIf(Set::isEmpty);
    return byTitle;
  }
}
