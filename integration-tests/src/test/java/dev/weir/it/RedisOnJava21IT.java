package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.Child;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.Program;
import dev.weir.it.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Redis beside what only later JVMs have: an app's own resolver, and virtual threads. */
class RedisOnJava21IT {
  private static final String RULES =
      """
      app: %s
      store: {url: "redis://%s:%d", timeout: 60s}
      rules: [{method: "shop.Shop#limited", limit: %d/365d, return: rejected}]
      """;

  /** Longer than DNS allows, so that the system refuses it without asking anyone. */
  private static final String ONLY_THE_APP_KNOWS = "redis".repeat(14);

  /** Here, as the other fixtures are compiled for Java 8. */
  private static final String SHOP =
      """
      package shop;

      import java.net.*;
      import java.net.spi.*;
      import java.nio.file.Path;
      import java.util.concurrent.*;
      import java.util.concurrent.atomic.*;
      import java.util.stream.Stream;

      public class Shop extends InetAddressResolverProvider implements InetAddressResolver {
        static volatile boolean asked;

        static String limited() { return "ran"; }

        public static void main(String[] args) throws Exception {
          if (args[0].equals("threads")) {
            callFromVirtualThreads();
            return;
          }
          if (args[0].equals("first")) System.out.println(limited() + " " + limited());
          URL[] own = {Path.of(args[1]).toUri().toURL()};
          Thread.currentThread().setContextClassLoader(new URLClassLoader(own));
          InetAddress.getByName("localhost");
          System.out.println("asked " + asked);
          while (limited().equals("ran")) Thread.sleep(20);
        }

        static void callFromVirtualThreads() {
          AtomicInteger ran = new AtomicInteger();
          Runnable calls = () -> {
            for (int i = 0; i < 25; i++) if (limited().equals("ran")) ran.incrementAndGet();
          };
          try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 100; i++) {
              threads.execute(calls);
              threads.execute(() -> { synchronized (ran.toString()) { calls.run(); } });
            }
          }
          System.out.println(ran);
        }

        public String name() { return "shop"; }
        public InetAddressResolver get(Configuration configuration) { return this; }
        public String lookupByAddress(byte[] address) { return "localhost"; }
        public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) {
          asked = true;
          return Stream.of(InetAddress.getLoopbackAddress());
        }
      }
      """;

  @TempDir private static Path classes;
  @TempDir private static Path provider;
  @AutoClose private static RedisServer redis;
  private static int apps;

  @BeforeAll
  static void compile() throws IOException {
    redis = RedisServer.start();
    Files.writeString(classes.resolve("Shop.java"), SHOP);
    String javac = Jdk.JDK21.java().resolveSibling("javac").toString();
    Child.Exit exit =
        new Child(classes, Map.of(), List.of(javac, "-d", ".", "Shop.java")).awaitExit();
    assertThat(exit.code()).as(exit.stderr()).isZero();
    Path services = Files.createDirectories(provider.resolve("META-INF/services"));
    Files.writeString(services.resolve("java.net.spi.InetAddressResolverProvider"), "shop.Shop");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JDK21", "JDK25"})
  void theFirstCallIsLimitedAndTheAppStillGetsItsResolver(Jdk jdk) throws IOException {
    Child.Exit exit = run(jdk, "localhost", 1, classes.toString(), "first");
    assertThat(exit.stdout().lines())
        .as(exit.stderr())
        .containsExactly("ran rejected", "asked true");
  }

  @Test
  void aNameThatOnlyTheAppsResolverKnowsWorksOnceTheAppHasSetThatUp() throws IOException {
    Child.Exit exit = run(Jdk.JDK21, ONLY_THE_APP_KNOWS, 1, classes.toString(), "later");
    assertThat(exit.stdout().lines()).as(exit.stderr()).containsExactly("asked true");
    assertThat(exit.stderr()).contains("calls go through unlimited", "unknown host");
  }

  @Test
  void aResolverOnTheClassPathFindsRedisForTheFirstCall() throws IOException {
    Child.Exit exit = run(Jdk.JDK21, ONLY_THE_APP_KNOWS, 1, classes + ":" + provider, "first");
    assertThat(exit.stdout().lines())
        .as(exit.stderr())
        .containsExactly("ran rejected", "asked true");
  }

  @Test
  void virtualThreadsHalfOfThemPinnedGetExactlyTheLimit() throws IOException {
    Child.Exit exit = run(Jdk.JDK21, "127.0.0.1", 4_000, classes.toString(), "threads");
    assertThat(exit.stdout().lines()).as(exit.stderr()).containsExactly("4000");
  }

  private static Child.Exit run(Jdk jdk, String host, int limit, String classPath, String mode)
      throws IOException {
    return new Launch(new Shop(jdk, List.of("-cp", classPath, "shop.Shop", mode, "" + provider)))
        .rules(RULES.formatted("shop" + apps++, host, redis.port(), limit))
        .awaitExit();
  }

  private record Shop(Jdk jdk, List<String> arguments) implements Program {
    @Override
    public List<String> install(Path folder, int port) {
      return arguments;
    }
  }
}
