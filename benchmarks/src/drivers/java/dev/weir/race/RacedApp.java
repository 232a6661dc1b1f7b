package dev.weir.race;

import static java.util.stream.Collectors.joining;

import com.alibaba.csp.sentinel.SphU;
import com.netflix.concurrency.limits.Limiter;
import dev.weir.bench.overload.Page;
import dev.weir.it.harness.Artifacts;
import dev.weir.it.harness.Build;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Program;
import dev.weir.it.harness.ServerProgram;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * An app whose first argument is its port. Each one under benchmarks/programs is compiled against a
 * class path of its own, because the frameworks and the peers need different versions of Netty and
 * Reactor.
 */
public record RacedApp(String classPath, String mainClass, List<String> arguments)
    implements Program {
  private static final String WEBFLUX =
      "org.springframework.boot:spring-boot-starter-webflux:4.2.1";
  private static final List<String> GATEWAY =
      List.of(
          "org.springframework.cloud:spring-cloud-starter-gateway-server-webflux:5.1.1",
          "org.springframework.boot:spring-boot-starter-data-redis-reactive:4.2.1",
          // Named here, so that its Netty wins over the older one of the Redis client.
          "io.projectreactor.netty:reactor-netty-http:1.4.1");
  private static final List<String> GRPC =
      List.of("io.grpc:grpc-netty-shaded:1.86.0", "io.grpc:grpc-stub:1.86.0");

  /** A main class of this module, which needs no class path but the module's. */
  public static RacedApp onOwnClassPath(Class<?> main) {
    return new RacedApp(System.getProperty("java.class.path"), main.getName(), List.of());
  }

  /** It shares its pages and its peers with the shop on Tomcat. */
  public static RacedApp shop() throws IOException {
    List<Path> libraries = new ArrayList<>(Artifacts.resolve(List.of(WEBFLUX)));
    Stream.of(Page.class, Limiter.class, SphU.class).map(RacedApp::home).forEach(libraries::add);
    return compile("shop", "dev.weir.bench.overload.FluxShop", libraries);
  }

  /** The soak's app on WebFlux, which passes requests on to a partner. */
  public static RacedApp relay(String partnerUrl) throws IOException {
    return compile("relay", "dev.weir.bench.Relay", Artifacts.resolve(List.of(WEBFLUX)))
        .with(partnerUrl);
  }

  public static RacedApp webFlux() throws IOException {
    return compile("webflux", "dev.weir.bench.TrivialFlux", Artifacts.resolve(List.of(WEBFLUX)));
  }

  public static RacedApp gateway() throws IOException {
    return compile("gateway", "dev.weir.bench.Gateway", Artifacts.resolve(GATEWAY));
  }

  public static RacedApp grpc() throws IOException {
    return compile("grpc", "dev.weir.bench.TrivialGrpc", Artifacts.resolve(GRPC));
  }

  /** It calls a partner with one of the clients that the integration tests have. */
  static RacedApp caller(ServerProgram client) throws IOException {
    return compile(
        "outbound",
        "dev.weir.fixture.outbound.TimedCaller",
        client.compileInto(Build.newRunFolder()));
  }

  /** The same app, with these arguments after the port. */
  public RacedApp with(String... arguments) {
    return new RacedApp(classPath, mainClass, List.of(arguments));
  }

  @Override
  public Jdk jdk() {
    return Jdk.JDK17;
  }

  @Override
  public List<String> install(Path folder, int port) {
    return Stream.concat(Stream.of("-cp", classPath, mainClass, "" + port), arguments.stream())
        .toList();
  }

  private static RacedApp compile(String folder, String mainClass, List<Path> libraries)
      throws IOException {
    Path classes = Build.newRunFolder();
    String classPath =
        Stream.concat(Stream.of(classes), libraries.stream())
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    List<String> options = new ArrayList<>(List.of("--release", "17", "-proc:none"));
    options.addAll(List.of("-cp", classPath, "-d", classes.toString()));
    try (Stream<Path> sources = Files.list(Build.projectFile("benchmarks/programs/" + folder))) {
      sources.map(Path::toString).forEach(options::add);
    }
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    if (javac.run(System.err, System.err, options.toArray(String[]::new)) != 0) {
      throw new IOException(mainClass + " does not compile");
    }
    return new RacedApp(classPath, mainClass, List.of());
  }

  /** The jar or the folder that holds a class. */
  private static Path home(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
