package dev.weir.integration.method;

import dev.weir.rule.Rule;
import dev.weir.rule.pattern.MethodPattern;
import dev.weir.rule.pattern.TargetPattern;
import dev.weir.rule.snapshot.Snapshot;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** A method pattern that names one of the JDK's classes or Weir's, which Weir never changes. */
public final class OffLimits {
  /** What follows the pattern in a warning. */
  final String cause;

  /** Whether the pattern does its job once the application implements the method. */
  final boolean overridable;

  private OffLimits(String cause, boolean overridable) {
    this.cause = cause;
    this.overridable = overridable;
  }

  /** A warning for each such pattern among the rules, as this JDK sees them. */
  public static List<String> warnings(Snapshot rules) {
    List<String> warnings = new ArrayList<>();
    for (Rule rule : rules.methodRules()) {
      for (TargetPattern pattern : rule.spec.target.patterns) {
        of((MethodPattern) pattern)
            .ifPresent(
                found -> warnings.add(IdlePatterns.warning(rule.id(), pattern.text, found.cause)));
      }
    }
    return warnings;
  }

  /** It looks the class up, as one of the JDK's may not have loaded yet. */
  static Optional<OffLimits> of(MethodPattern pattern) {
    Class<?> type = named(pattern);
    if (type != null) {
      return of(pattern, type);
    }
    // No other loader may define a class in such a package.
    return pattern.className.startsWith("java.") && IdlePatterns.namesOneClass(pattern)
        ? Optional.of(new OffLimits(neverChanged(pattern.className), false))
        : Optional.empty();
  }

  /** An abstract method is no loss where it is the application that implements it. */
  static Optional<OffLimits> of(MethodPattern pattern, Class<?> type) {
    List<Method> methods = matching(pattern, type);
    if (!methods.stream().allMatch(method -> Modifier.isAbstract(method.getModifiers()))) {
      return Optional.of(new OffLimits(neverChanged(type.getName()), false));
    } else if (!IdlePatterns.namesOneClass(pattern)) {
      return Optional.empty();
    } else if (methods.isEmpty()) {
      return Optional.of(new OffLimits(neverChanged(type.getName()), true));
    }
    String cause =
        " reaches only the application's own implementations of "
            + type.getName()
            + ", as Weir never changes the JDK's classes or its own; name the application's method"
            + " that calls it";
    return comesFromTheJdk(type) ? Optional.of(new OffLimits(cause, true)) : Optional.empty();
  }

  /** The JDK's or Weir's class that the pattern names. Weir's libraries have namesakes. */
  static @Nullable Class<?> named(MethodPattern pattern) {
    try {
      String name = pattern.className;
      ClassLoader weirLoader = OffLimits.class.getClassLoader();
      Class<?> type = Class.forName(name, false, weirLoader);
      // The platform loader also finds the classes of the application's named modules.
      ClassLoader loader = type.getClassLoader();
      boolean ofTheJdk = loader == null || loader.equals(weirLoader.getParent());
      return ofTheJdk || (weirLoader.equals(loader) && name.startsWith("dev.weir.")) ? type : null;
    } catch (ClassNotFoundException | LinkageError applicationsOrWildcard) {
      return null;
    }
  }

  /** Those that the type declares, and the public ones that it inherits. */
  private static List<Method> matching(MethodPattern pattern, Class<?> type) {
    try {
      return Stream.concat(Stream.of(type.getDeclaredMethods()), Stream.of(type.getMethods()))
          .filter(
              method ->
                  method.getDeclaringClass() == type || method.getDeclaringClass() != Object.class)
          .filter(
              method ->
                  MethodNames.name(
                          type.getName(), method.getName(), Type.getMethodDescriptor(method))
                      .matches(pattern))
          .collect(Collectors.toList());
    } catch (LinkageError unreadable) {
      return Collections.emptyList();
    }
  }

  /** Whether an application gets its instances from a factory or a URL, not by extending it. */
  private static boolean comesFromTheJdk(Class<?> type) {
    return URLConnection.class.isAssignableFrom(type)
        || Stream.of(type.getMethods())
            .anyMatch(
                method ->
                    Modifier.isStatic(method.getModifiers()) && method.getReturnType() == type);
  }

  private static String neverChanged(String className) {
    return " names "
        + className
        + ", but Weir never changes the JDK's classes or its own; name the application's method"
        + " that calls it";
  }
}
