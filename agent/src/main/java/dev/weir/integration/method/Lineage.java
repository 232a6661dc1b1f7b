package dev.weir.integration.method;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Names the supertypes of a class that is still loading, from their class files. It remembers text
 * only, and no longer than the class loader lives.
 */
final class Lineage {
  private final Map<ClassLoader, Map<String, List<String>>> parentsByLoader =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final Annotations annotations;

  /** A class loads before its supertypes, so their annotations are recorded on the way. */
  Lineage(Annotations annotations) {
    this.annotations = annotations;
  }

  /** The class's own name, and those of all its supertypes. */
  Set<String> of(String name, byte[] classFile, ClassLoader loader) throws IOException {
    Set<String> names = of(parents(classFile), loader);
    names.add(name);
    return names;
  }

  /** These names, and those of all their supertypes. */
  Set<String> of(List<String> classNames, ClassLoader loader) throws IOException {
    Map<String, List<String>> known =
        parentsByLoader.computeIfAbsent(loader, key -> new ConcurrentHashMap<>());
    List<String> names = new ArrayList<>(classNames);
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      String next = names.get(i);
      if (seen.add(next)) {
        List<String> parents = known.get(next);
        if (parents == null) {
          parents = read(next, loader);
          known.put(next, parents);
        }
        names.addAll(parents);
      }
    }
    return seen;
  }

  /** Null for a class that was generated. */
  static byte @Nullable [] classFile(String name, ClassLoader loader) throws IOException {
    ClassFileLocator.Resolution found = ClassFileLocator.ForClassLoader.of(loader).locate(name);
    return found.isResolved() ? found.resolve() : null;
  }

  private List<String> read(String name, ClassLoader loader) throws IOException {
    byte[] classFile = name.equals(Object.class.getName()) ? null : classFile(name, loader);
    if (classFile == null) {
      return Collections.emptyList();
    }
    annotations.record(name, classFile);
    return parents(classFile);
  }

  private static List<String> parents(byte[] classFile) {
    ClassReader reader = OpenedClassReader.of(classFile);
    List<String> parents = new ArrayList<>();
    Collections.addAll(parents, reader.getInterfaces());
    if (reader.getSuperName() != null) {
      parents.add(reader.getSuperName());
    }
    parents.replaceAll(name -> name.replace('/', '.'));
    return parents;
  }
}
