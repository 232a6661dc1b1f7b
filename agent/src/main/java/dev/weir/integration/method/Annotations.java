package dev.weir.integration.method;

import static java.util.Collections.singletonList;

import dev.weir.base.Health;
import dev.weir.config.AnnotationValues;
import dev.weir.rule.EndpointNames;
import dev.weir.rule.RuleSpec;
import dev.weir.rule.pattern.MethodPattern;
import dev.weir.rule.pattern.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** The annotated methods seen so far. Recording takes no lock, as it happens in class loading. */
final class Annotations {
  private final ConcurrentNavigableMap<String, Annotated> byMethod = new ConcurrentSkipListMap<>();
  private final AtomicInteger version = new AtomicInteger();
  private final Health health;
  private volatile Set<String> ruleIds = Collections.emptySet();

  Annotations(Health health) {
    this.health = health;
  }

  /** Notes the class's valid annotations, and warns of the others. */
  void record(String className, byte[] classFile) {
    AnnotationFinder.find(className, classFile, this::record);
  }

  /** Changes whenever {@link #rules} would. */
  int version() {
    return version.get();
  }

  boolean has(MethodPattern pattern) {
    return byMethod.containsKey(pattern.text);
  }

  /** The annotated methods of these classes. */
  List<MethodPattern> in(Collection<String> classNames) {
    List<MethodPattern> patterns = new ArrayList<>();
    for (String name : classNames) {
      // '$' is the character after '#'.
      byMethod.subMap(name + '#', name + '$').values().forEach(each -> patterns.add(each.pattern));
    }
    return patterns;
  }

  /** One rule for each {@code module.Class.method} name, which overloads share. */
  List<RuleSpec> rules(EndpointNames names) {
    Map<String, List<Annotated>> byId = new LinkedHashMap<>();
    for (Annotated each : byMethod.values()) {
      byId.computeIfAbsent(each.method.route(names), id -> new ArrayList<>()).add(each);
    }
    // A change to modules may have renamed the rules that were warned of.
    ruleIds.stream()
        .filter(id -> !byId.containsKey(id))
        .forEach(id -> health.withdraw("annotations " + id));
    ruleIds = byId.keySet();
    List<RuleSpec> rules = new ArrayList<>();
    byId.forEach((id, methods) -> rules.add(rule(id, methods)));
    return rules;
  }

  private RuleSpec rule(String id, List<Annotated> methods) {
    Annotated first = methods.get(0);
    if (methods.stream().anyMatch(each -> !each.elements.equals(first.elements))) {
      health.warn(
          "annotations " + id,
          "the @RateLimit annotations that share the name "
              + id
              + " differ, and that of "
              + first.method
              + " holds for all; make them alike, or rename a method");
    } else {
      health.withdraw("annotations " + id);
    }
    Target target =
        Target.methods(methods.stream().map(each -> each.pattern).collect(Collectors.toList()));
    return AnnotationValues.toSpec(id, target, first.elements);
  }

  private void record(MethodName method, Map<String, List<String>> elements) {
    try {
      MethodPattern pattern = MethodPattern.parse(method.toString());
      AnnotationValues.toSpec(pattern.text, Target.methods(singletonList(pattern)), elements);
      health.withdraw("annotation " + method);
      Annotated before = byMethod.put(pattern.text, new Annotated(method, pattern, elements));
      if (before == null || !before.elements.equals(elements)) {
        version.incrementAndGet();
      }
    } catch (IllegalArgumentException invalid) {
      health.warn(
          "annotation " + method,
          "@RateLimit on " + method + " limits nothing: " + invalid.getMessage());
    }
  }

  private static final class Annotated {
    final MethodName method;
    final MethodPattern pattern;
    final Map<String, List<String>> elements;

    Annotated(MethodName method, MethodPattern pattern, Map<String, List<String>> elements) {
      this.method = method;
      this.pattern = pattern;
      this.elements = elements;
    }
  }
}
