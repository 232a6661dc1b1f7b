package dev.weir.race;

import dev.weir.it.harness.Build;
import dev.weir.it.harness.Child;
import dev.weir.it.harness.Connection;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Loopback;
import dev.weir.it.harness.Program;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A server on the JVM's own choice of compilers and collector, which the tests' servers lack. */
public record Server(Child jvm, int port) implements AutoCloseable {
  /** The first touch of a page is slow, and a frugal server would still pay for it when timed. */
  private static final List<String> HEAP = List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");

  /** For a duel, with a heap that does not grow. */
  public static Server bare(Program program) throws IOException {
    return start(program, HEAP);
  }

  /** The same, under the built jar. */
  public static Server underWeir(Program program, String rules) throws IOException {
    return underWeir(program, saved(rules));
  }

  public static Server underWeir(Program program, Path rules) throws IOException {
    return start(
        program, Stream.concat(HEAP.stream(), weir(Build.agentJar(), rules).stream()).toList());
  }

  /** Returns once it listens. */
  static Server start(Program program, List<String> flags) throws IOException {
    Path folder = Build.newRunFolder();
    int port = Loopback.freePort();
    List<String> command = new ArrayList<>();
    command.add(Jdk.JDK17.java().toString());
    command.add("-Djava.io.tmpdir=" + folder);
    command.addAll(flags);
    command.addAll(program.install(folder, port));
    Child jvm = new Child(folder, Map.of(), command);
    Loopback.awaitListening(jvm, port);
    return new Server(jvm, port);
  }

  /** The flag that runs a jar of Weir on these rules. */
  static List<String> weir(Path jar, String rules) throws IOException {
    return weir(jar, saved(rules));
  }

  private static List<String> weir(Path jar, Path rules) {
    return List.of("-javaagent:" + jar + "=" + rules);
  }

  private static Path saved(String rules) throws IOException {
    return Files.writeString(Build.newRunFolder().resolve("rules.yaml"), rules);
  }

  /** Fails unless the answer has this status, and rate headers just where they are expected. */
  public Response expect(Request request, int status, boolean limited) throws IOException {
    try (Connection connection = new Connection(port)) {
      Response response = connection.send(request);
      if (response.status() != status
          || response.header("X-RateLimit-Limit").isEmpty() == limited) {
        throw new IOException("unexpected " + response + " from " + jvm);
      }
      return response;
    }
  }

  /** Weir logs an ERROR whenever a failure of its own lets calls through. */
  public void expectNoErrorLogged() throws IOException {
    if (jvm.stderr().text().contains("ERROR")) {
      throw new IOException("calls may have failed open in " + jvm);
    }
  }

  /** Keeps all its threads on the second core, where wrk does not run. */
  public void pin() throws IOException {
    List<String> taskset = List.of("taskset", "-a", "-c", "-p", "1", Long.toString(jvm.pid()));
    Child.Exit exit = new Child(Build.newRunFolder(), Map.of(), taskset).awaitExit();
    if (exit.code() != 0) {
      throw new IOException("cannot keep the server on one core: " + exit);
    }
  }

  public Duration cpuTime() {
    return ProcessHandle.of(jvm.pid()).flatMap(it -> it.info().totalCpuDuration()).orElseThrow();
  }

  double residentMegabytes() throws IOException {
    List<String> ps = List.of("ps", "-o", "rss=", "-p", Long.toString(jvm.pid()));
    String kilobytes = new Child(Build.newRunFolder(), Map.of(), ps).awaitExit().stdout();
    return Long.parseLong(kilobytes.trim()) / 1024.0;
  }

  @Override
  public void close() {
    jvm.close();
  }
}
