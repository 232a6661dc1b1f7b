package dev.weir.weave;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.none;

import dev.weir.integration.method.MethodAdvice;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Copies advice into method bodies. It adds no member, so a class can be retransformed. */
public final class AdviceWriter {
  private final ByteBuddy byteBuddy =
      new ByteBuddy(ClassFileVersion.JAVA_V8)
          .with(TypeValidation.DISABLED)
          .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
          .with(Implementation.Context.Disabled.Factory.INSTANCE)
          .ignore(none());
  private final Map<Hook, Advice> advice = new EnumMap<>(Hook.class);
  private final Advice methodAdvice = Advice.to(MethodAdvice.class);

  AdviceWriter() {
    for (Hook hook : Hook.values()) {
      advice.put(hook, Advice.to(hook.advice()));
    }
  }

  /** Returns the class file with the hooks' methods advised. */
  public byte[] write(
      String name, byte[] classFile, @Nullable ClassLoader loader, Set<Hook> hooks) {
    List<AsmVisitorWrapper> visitors = new ArrayList<>();
    for (Map.Entry<Hook, Advice> entry : advice.entrySet()) {
      if (hooks.contains(entry.getKey())) {
        visitors.add(entry.getValue().on(methodsOf(entry.getKey())));
      }
    }
    return write(name, classFile, loader, new AsmVisitorWrapper.Compound(visitors));
  }

  /** Returns the class file with the chosen methods put under method rules. */
  public byte[] write(
      String name,
      byte[] classFile,
      ClassLoader loader,
      ElementMatcher<MethodDescription> methods) {
    return write(name, classFile, loader, methodAdvice.on(methods));
  }

  /** Describes a class without loading it, or any other. */
  public static TypeDescription describe(String name, byte[] classFile, ClassLoader loader) {
    return TypePool.Default.WithLazyResolution.of(locator(name, classFile, loader))
        .describe(name)
        .resolve();
  }

  private static ClassFileLocator locator(
      String name, byte[] classFile, @Nullable ClassLoader loader) {
    return new ClassFileLocator.Compound(
        ClassFileLocator.Simple.of(name, classFile), ClassFileLocator.ForClassLoader.of(loader));
  }

  /** Returns the class file as the visitor leaves it. */
  public byte[] write(
      String name, byte[] classFile, @Nullable ClassLoader loader, AsmVisitorWrapper visitor) {
    ClassFileLocator locator = locator(name, classFile, loader);
    TypePool types = TypePool.Default.WithLazyResolution.of(locator);
    return byteBuddy
        .decorate(types.describe(name).resolve(), locator)
        .visit(visitor)
        .make(types)
        .getBytes();
  }

  /** Weaves a sample, which loads the classes that weaving needs. */
  void warmUp() {
    String name = Sample.class.getName();
    ClassLoader loader = Sample.class.getClassLoader();
    byte[] classFile = ClassFileLocator.ForClassLoader.read(Sample.class);
    for (Advice each : advice.values()) {
      write(name, classFile, loader, each.on(named("handle")));
    }
  }

  private static ElementMatcher<MethodDescription> methodsOf(Hook hook) {
    return method ->
        hook.matches(method.getModifiers(), method.getInternalName(), method.getDescriptor());
  }

  /** Has a method that every advice fits. */
  static final class Sample {
    boolean executed;

    String handle(Object request, Object response, Object handler, Object exception) {
      return "";
    }
  }
}
