package dev.weir.integration.method;

import static java.util.Collections.singleton;

import dev.weir.rule.pattern.MethodPattern;
import dev.weir.weave.AdviceWriter;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;

/**
 * Finds the methods of a class that rules or annotations name. Most classes are ruled out by their
 * constant pool, nearly all others by their supertypes' names, and only the rest are parsed.
 */
final class MethodFinder {
  private final Map<ClassLoader, Boolean> hasApi = Collections.synchronizedMap(new WeakHashMap<>());
  private final Annotations annotations;
  private final IdlePatterns idle;
  private final Lineage lineage;

  MethodFinder(Annotations annotations, IdlePatterns idle) {
    this.annotations = annotations;
    this.idle = idle;
    this.lineage = new Lineage(annotations);
  }

  /** The methods to weave, by {@link #key}. */
  Map<String, MethodSite> find(
      String name, byte[] classFile, ClassLoader loader, MethodTargets targets) throws IOException {
    annotations.record(name, classFile);
    boolean mentioned = targets.mayBeIn(classFile);
    Set<String> classes =
        mentioned || seesApi(loader) ? lineage.of(name, classFile, loader) : singleton(name);
    List<MethodPattern> patterns = targets.on(classes);
    if (!mentioned) {
      patterns.removeIf(pattern -> !pattern.matchesClass(name) || !idle.undecided(pattern));
    }
    patterns.addAll(annotations.in(classes));
    return patterns.isEmpty()
        ? Collections.emptyMap()
        : match(AdviceWriter.describe(name, classFile, loader), patterns);
  }

  /** Whether any of these classes, which are loaded, has an annotated method. */
  boolean anyAnnotated(List<String> classNames, ClassLoader loader) throws IOException {
    return !annotations.in(lineage.of(classNames, loader)).isEmpty();
  }

  /** Whether the loader's classes may inherit an annotation. */
  boolean seesApi(ClassLoader loader) {
    Boolean sees = hasApi.get(loader);
    if (sees == null) {
      sees = loader.getResource(AnnotationFinder.TYPE + ".class") != null;
      hasApi.put(loader, sees);
    }
    return sees;
  }

  /** The text by which {@link MethodAdvice} announces the method. */
  static String key(MethodDescription method) {
    return method.getDeclaringType().asErasure().getName()
        + '.'
        + method.getInternalName()
        + method.getDescriptor();
  }

  private Map<String, MethodSite> match(TypeDescription type, List<MethodPattern> patterns) {
    MethodNames naming = new MethodNames(type);
    Map<String, MethodSite> sites = new HashMap<>();
    for (MethodDescription method : type.getDeclaredMethods()) {
      List<MethodName> names = naming.of(method);
      for (MethodPattern pattern : patterns) {
        if (!method.isAbstract() && anyMatch(names, pattern)) {
          idle.matched(pattern);
          MethodName own = MethodNames.name(type.getName(), method);
          sites.put(key(method), new MethodSite(own, names, method.getReturnType().getTypeName()));
        }
      }
    }
    List<MethodName> own = naming.own();
    for (MethodPattern pattern : patterns) {
      if (pattern.matchesClass(type.getName())) {
        idle.seen(pattern);
        if (!anyMatch(own, pattern)) {
          idle.missed(pattern, type.getName(), own);
        }
      } else if (IdlePatterns.namesOneClass(pattern)) {
        naming.outOfReach(pattern).forEach(method -> idle.inherited(pattern, method));
      }
    }
    return sites;
  }

  private static boolean anyMatch(List<MethodName> names, MethodPattern pattern) {
    return names.stream().anyMatch(name -> name.matches(pattern));
  }
}
