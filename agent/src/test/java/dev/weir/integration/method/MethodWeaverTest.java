package dev.weir.integration.method;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Log;
import dev.weir.config.RulesFile;
import dev.weir.engine.Engine;
import dev.weir.http.HttpCheckpoints;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.memory.MemoryStore;
import dev.weir.weave.Weaver;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.dynamic.loading.ByteArrayClassLoader;
import net.bytebuddy.implementation.StubMethod;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Weaves generated classes in the tests' own JVM. */
class MethodWeaverTest {
  private static final int CALLS = 1_000;
  private static final int WIDE = 200;
  private static final int WIDE_ARRAY_BYTES = WIDE * 4;

  private final Instrumentation instrumentation = ByteBuddyAgent.install();
  private final Clock clock = () -> 0;
  private final Health health = new Health(new Log(System.err, Log.Level.OFF, clock), clock);
  private final Engine engine = new Engine(new MemoryStore(1 << 20, clock, health), clock, health);

  /** Its own for each test, since the classes of earlier tests are still loaded. */
  private final String pkg = "acme" + System.identityHashCode(this);

  private final ClassLoader app = app();

  @TempDir private Path folder;
  private Weaver installed;
  private MethodWeaver weaver;

  @BeforeEach
  void install() throws Exception {
    installed = Weaver.connect(instrumentation, health);
    installed.hook(List.of(), name -> {});
    var checkpoint =
        new MethodCheckpoint(
            engine, new HttpCheckpoints(engine, health), health, clock, () -> false);
    weaver = MethodWeaver.start(installed, checkpoint, engine::snapshot, annotated -> {}, health);
  }

  @AfterEach
  void stop() {
    installed.stop();
  }

  @Test
  void aMethodIsRestoredWhenItsLastRuleGoes() throws Exception {
    List<Boolean> advised = new ArrayList<>();
    var watcher =
        new ClassFileTransformer() {
          @Override
          public byte[] transform(
              ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] in) {
            if ((pkg + "/Meter").equals(name)) {
              advised.add(new String(in, StandardCharsets.ISO_8859_1).contains("WeirBridge"));
            }
            return null;
          }
        };
    instrumentation.addTransformer(watcher, true);
    try {
      follow("{method: [~.Meter#wide, ~.Meter#wi*], limit: 1/s}");
      app.loadClass(pkg + ".Meter");
      follow("{method: ~.Meter#wide, limit: 1/s}");
      follow("");
    } finally {
      instrumentation.removeTransformer(watcher);
    }
    assertThat(advised).containsExactly(true, true, false);
    assertThat(problems()).isEmpty();
  }

  @Test
  void onlyAnArgumentKeyBuildsTheArray() throws Exception {
    follow("{method: ~.Meter#*, limit: 1000000/s, by: 'arg:0'}");
    assertThat(bytesPerCall("wide", WIDE) - bytesPerCall("narrow", 1))
        .isGreaterThan(WIDE_ARRAY_BYTES / 2);
    follow("{method: ~.Meter#*, limit: 1000000/s}");
    assertThat(bytesPerCall("wide", WIDE) - bytesPerCall("narrow", 1))
        .isLessThan(WIDE_ARRAY_BYTES / 2);
  }

  @Test
  void aCallUnderOnePlainRuleAllocatesNothing() throws Exception {
    long unwoven = bytesPerCall("narrow", 1);
    follow("{method: ~.Meter#narrow, limit: 1000000/s}");
    assertThat(bytesPerCall("narrow", 1) - unwoven).isNotPositive();
  }

  @Test
  void aClassThatHasNotLoadedIsNamedUntilItLoads() throws Exception {
    follow("{method: ~.Gateway#send, limit: 1/s}");
    for (int i = 1; i < IdlePatterns.GRACE_REVIEWS; i++) {
      weaver.review();
    }
    assertThat(problems()).isEmpty();
    weaver.review();
    assertThat(problems()).singleElement().asString().contains("Gateway#send", "has not loaded");

    app.loadClass(pkg + ".Gateway");
    assertThat(problems()).isEmpty();
  }

  @Test
  void soIsAWildcardThatMatchesNoClass() throws Exception {
    follow("{method: ~.Met*#narrow, limit: 1/s}");
    reviewForAMinute();
    assertThat(problems()).singleElement().asString().contains("Met*#narrow", "has not loaded");

    app.loadClass(pkg + ".Meter");
    assertThat(problems()).isEmpty();
  }

  @Test
  void soIsAnInterfaceThatNothingImplements() throws Exception {
    follow("{method: ~.Gateway#send, limit: 1/s}");
    app.loadClass(pkg + ".Gateway");
    reviewForAMinute();
    assertThat(problems()).singleElement().asString().contains("no loaded class", "implements");

    follow("");
    assertThat(problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.net.http.HttpClient#send",
        "java.net.HttpURLConnection#getInputStream",
        "java.net.HttpURLConnection#connect",
        "java.net.URL#opnStream",
        "java.net.Absent#send"
      })
  void aMethodOfTheJdkIsNamedAtOnceUntilItsRuleGoes(String method) throws Exception {
    follow("{id: ~, method: '" + method + "', limit: 1/s}");
    assertThat(problems()).singleElement().asString().contains(method, "never changes");

    follow("");
    assertThat(problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "count-when, 'false', text, java.lang.String",
    "reset-when, 'true', narrow, void",
    "count-when, 'null', size, int"
  })
  void aTestThatTheMethodsTypeCannotMatchIsNamedUntilItChanges(
      String field, String value, String method, String type) throws Exception {
    String rule = "{method: ~.Meter#" + method + ", limit: 1/s, " + field + ": {returns: %s}}";
    follow(rule.formatted(value));
    app.loadClass(pkg + ".Meter");
    weaver.review();
    assertThat(problems())
        .singleElement()
        .asString()
        .contains(field, "cannot match", "returns " + type);

    follow(rule.replace("returns", "exception").formatted("IOException"));
    weaver.review();
    assertThat(problems()).isEmpty();
  }

  @Test
  void aTestThatCanMatchDrawsNoWarning() throws Exception {
    follow(
        "{method: ~.Meter#text, limit: 1/s, count-when: {returns: [false, null]}},"
            + "{method: ~.Meter#any, limit: 1/s, count-when: {returns: false}}");
    app.loadClass(pkg + ".Meter");
    reviewForAMinute();

    assertThat(problems()).isEmpty();
  }

  @Test
  void anInheritedImplementationIsNamedUntilARuleTakesIt() throws Exception {
    follow("{method: ~.Gateway#send, limit: 1/s}");
    app.loadClass(pkg + ".Sub");
    weaver.review();
    assertThat(problems())
        .singleElement()
        .asString()
        .contains("does not reach " + pkg + ".Base#send()");

    follow("{method: [~.Gateway#send, ~.Base#send], limit: 1/s}");
    weaver.review();
    assertThat(problems()).isEmpty();
  }

  private void reviewForAMinute() {
    IntStream.range(0, IdlePatterns.GRACE_REVIEWS).forEach(second -> weaver.review());
  }

  private List<String> problems() {
    return health.problems().stream().filter(problem -> problem.contains(pkg)).toList();
  }

  private void follow(String rule) throws Exception {
    Path file =
        Files.writeString(folder.resolve("rules.yaml"), "rules: [" + rule.replace("~", pkg) + "]");
    engine.publish(Snapshot.of(RulesFile.load(file)));
    weaver.followRules();
  }

  private long bytesPerCall(String name, int parameters) throws ReflectiveOperationException {
    var method =
        app.loadClass(pkg + ".Meter")
            .getMethod(name, Collections.nCopies(parameters, int.class).toArray(Class<?>[]::new));
    Object[] arguments = Collections.nCopies(parameters, 0).toArray();
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = 0;
    // The first half warms up.
    for (int i = -CALLS; i < CALLS; i++) {
      if (i == 0) {
        before = threads.getCurrentThreadAllocatedBytes();
      }
      method.invoke(null, arguments);
    }
    return (threads.getCurrentThreadAllocatedBytes() - before) / CALLS;
  }

  private ClassLoader app() {
    var buddy = new ByteBuddy();
    var meter =
        buddy
            .subclass(Object.class)
            .name(pkg + ".Meter")
            .defineMethod("narrow", void.class, Modifier.PUBLIC | Modifier.STATIC)
            .withParameters(int.class)
            .intercept(StubMethod.INSTANCE)
            .defineMethod("text", String.class, Modifier.PUBLIC)
            .intercept(StubMethod.INSTANCE)
            .defineMethod("size", int.class, Modifier.PUBLIC)
            .intercept(StubMethod.INSTANCE)
            .defineMethod("any", Object.class, Modifier.PUBLIC)
            .intercept(StubMethod.INSTANCE)
            .defineMethod("wide", void.class, Modifier.PUBLIC | Modifier.STATIC)
            .withParameters(Collections.nCopies(WIDE, int.class))
            .intercept(StubMethod.INSTANCE)
            .make();
    var gateway =
        buddy
            .makeInterface()
            .name(pkg + ".Gateway")
            .defineMethod("send", void.class, Modifier.PUBLIC)
            .withoutCode()
            .make();
    var base =
        buddy
            .subclass(Object.class)
            .name(pkg + ".Base")
            .defineMethod("send", void.class, Modifier.PUBLIC)
            .intercept(StubMethod.INSTANCE)
            .make();
    var sub =
        buddy
            .subclass(base.getTypeDescription())
            .name(pkg + ".Sub")
            .implement(gateway.getTypeDescription())
            .make();
    Map<String, byte[]> classes = new HashMap<>();
    Stream.of(meter, gateway, base, sub)
        .forEach(type -> classes.put(type.getTypeDescription().getName(), type.getBytes()));
    return new ByteArrayClassLoader(
        ClassLoader.getPlatformClassLoader(),
        classes,
        ByteArrayClassLoader.PersistenceHandler.MANIFEST);
  }
}
