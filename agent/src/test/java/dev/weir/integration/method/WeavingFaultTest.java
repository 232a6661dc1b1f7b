package dev.weir.integration.method;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.engine.Engine;
import dev.weir.http.HttpCheckpoints;
import dev.weir.integration.servlet.ServletIntegration;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.memory.MemoryStore;
import dev.weir.weave.Weaver;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.dynamic.loading.ByteArrayClassLoader;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.StubMethod;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads a servlet with a limited method, through a class loader that throws when Weir asks it. */
class WeavingFaultTest {
  private static final String NAME = "faulty.Cart";

  private final TestBed bed = new TestBed();
  private final byte[] classFile =
      new ByteBuddy()
          .subclass(Object.class)
          .name(NAME)
          .implement(Callable.class)
          .defineMethod("call", Object.class, Modifier.PUBLIC)
          .intercept(FixedValue.value("ran"))
          .defineMethod("service", void.class, Modifier.PUBLIC)
          .withParameters(ServletRequest.class, ServletResponse.class)
          .intercept(StubMethod.INSTANCE)
          .make()
          .getBytes();
  private Weaver weaver;

  @BeforeEach
  void install(@TempDir Path folder) throws Exception {
    Engine engine = new Engine(new MemoryStore(1 << 20, bed, bed.health), bed, bed.health);
    String rules = "rules: [{method: faulty.Cart#call, limit: 0/s, return: null}]";
    engine.publish(Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("r.yaml"), rules))));
    var requests = new HttpCheckpoints(engine, bed.health);
    weaver = Weaver.connect(ByteBuddyAgent.install(), bed.health);
    weaver.hook(new ServletIntegration().hooks(), name -> {});
    MethodWeaver.start(
        weaver,
        new MethodCheckpoint(engine, requests, bed.health, bed, () -> false),
        engine::snapshot,
        annotated -> {},
        bed.health);
  }

  @AfterEach
  void stop() {
    weaver.stop();
  }

  @Test
  void theClassRunsUnchangedAndTheFailureLastsUntilItIsWoven() throws Exception {
    for (int i = 0; i < 20; i++) {
      assertThat(deploy(true).call()).isEqualTo("ran");
    }
    assertThat(bed.log())
        .filteredOn(line -> line.contains(NAME))
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains("ERROR", "injected"));
    assertThat(bed.health.degraded()).isTrue();

    assertThat(deploy(false).call()).isNull();
    assertThat(bed.health.degraded()).as("%s", bed.health.problems()).isFalse();
    assertThat(bed.log()).filteredOn(line -> line.contains("recovered")).hasSize(2);
  }

  private Callable<?> deploy(boolean broken) throws ReflectiveOperationException {
    ClassLoader loader =
        new ByteArrayClassLoader(getClass().getClassLoader(), Map.of(NAME, classFile)) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (broken && name.endsWith("WeirBridge")) {
              throw new OutOfMemoryError("injected");
            }
            return super.loadClass(name, resolve);
          }
        };
    return (Callable<?>) loader.loadClass(NAME).getConstructor().newInstance();
  }
}
