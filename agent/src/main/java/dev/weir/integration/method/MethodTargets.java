package dev.weir.integration.method;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.rule.pattern.MethodPattern;
import dev.weir.weave.ConstantPool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The method patterns of some rules, ready for a first look at each class. */
final class MethodTargets {
  private final List<MethodPattern> patterns;
  private final byte[][] nameEnds;

  MethodTargets(Collection<MethodPattern> patterns) {
    this.patterns = new ArrayList<>(patterns);
    this.nameEnds =
        patterns.stream()
            .flatMap(MethodTargets::nameEnds)
            .distinct()
            .map(end -> end.getBytes(UTF_8))
            .toArray(byte[][]::new);
  }

  /** Whether the class mentions a method or its class, so that its supertypes are worth reading. */
  boolean mayBeIn(byte[] classFile) {
    return nameEnds.length > 0 && ConstantPool.hasTextEndingWith(classFile, nameEnds);
  }

  /** A class that only inherits its interface's method mentions the interface alone. */
  private static Stream<String> nameEnds(MethodPattern pattern) {
    String method = pattern.methodName.replaceFirst(".*\\*", "");
    return IdlePatterns.namesOneClass(pattern)
        ? Stream.of(method, pattern.className.replaceFirst(".*[.$]", ""))
        : Stream.of(method);
  }

  /** The patterns that name any of these classes. */
  List<MethodPattern> on(Collection<String> classNames) {
    List<MethodPattern> found = new ArrayList<>();
    for (MethodPattern pattern : patterns) {
      for (String name : classNames) {
        if (pattern.matchesClass(name)) {
          found.add(pattern);
          break;
        }
      }
    }
    return found;
  }
}
