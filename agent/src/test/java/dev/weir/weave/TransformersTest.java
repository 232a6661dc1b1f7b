package dev.weir.weave;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Log;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.FixedValue;
import org.junit.jupiter.api.Test;

/** Retransforms a class in the tests' own JVM. */
class TransformersTest {
  private final Instrumentation instrumentation = ByteBuddyAgent.install();
  private final Health health =
      new Health(new Log(System.err, Log.Level.OFF, Clock.SYSTEM), Clock.SYSTEM);

  @Test
  void aClassKeepsItsParameterNamesWhenWovenAndWhenRestored() throws ReflectiveOperationException {
    Class<?> type = finder("original", "barcode").load(getClass().getClassLoader()).getLoaded();
    byte[] woven = finder("woven", "lost").getBytes();
    Transformers transformers = new Transformers(instrumentation, health);
    transformers.add((name, classFile, loader) -> name.equals(type.getName()) ? woven : null);

    transformers.retransform(type::equals);
    assertFinds(type, "woven");

    transformers.undo();
    assertFinds(type, "original");
    assertThat(health.problems()).isEmpty();
  }

  private static DynamicType.Unloaded<?> finder(String answer, String parameter) {
    return new ByteBuddy()
        .subclass(Object.class)
        .name("com.acme.Finder")
        .defineMethod("find", String.class, Modifier.PUBLIC | Modifier.STATIC)
        .withParameter(String.class, parameter, 0)
        .intercept(FixedValue.value(answer))
        .make();
  }

  private static void assertFinds(Class<?> type, String answer)
      throws ReflectiveOperationException {
    Method find = type.getMethod("find", String.class);
    assertThat(find.invoke(null, "1")).isEqualTo(answer);
    assertThat(find.getParameters()).extracting(Parameter::getName).containsExactly("barcode");
  }
}
