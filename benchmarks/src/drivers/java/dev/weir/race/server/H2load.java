package dev.weir.race.server;

import dev.weir.it.harness.Build;
import dev.weir.it.harness.Child;
import dev.weir.it.harness.Loopback;
import dev.weir.race.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Calls a gRPC method that echoes, with h2load. A client in Java would cost as much as the server,
 * and so hide half of what a limiter adds.
 */
final class H2load implements Duel.Load {
  /** gRPC's frame: not compressed, and two bytes long. */
  private static final byte[] MESSAGE = {0, 0, 0, 0, 2, 'o', 'k'};

  private static final Pattern RATE = Pattern.compile("finished in \\S+ ([\\d.]+) req/s");
  private static final Pattern ENDED =
      Pattern.compile("(\\d+) succeeded, 0 failed, 0 errored, 0 timeout");
  private static final Pattern DATA = Pattern.compile("\\((\\d+)\\) data");

  private final Path folder = Build.newRunFolder();
  private final Path message = Files.write(folder.resolve("message"), MESSAGE);
  private final String path;

  H2load(String path) throws IOException {
    this.path = path;
  }

  @Override
  public Map<String, Double> turn(Server server) throws IOException {
    Duration cpuBefore = server.cpuTime();
    String report = run(server, "-c4", "-m8", "-D200ms");
    double cpuMicros = server.cpuTime().minus(cpuBefore).toNanos() / 1e3;
    double calls = figure(ENDED, report);
    if (echoes(report) < calls) {
      throw new IOException("calls failed: " + report);
    }
    return Map.of(Duel.RATE, figure(RATE, report), Duel.CPU, cpuMicros / calls);
  }

  /** Makes some calls, one after another, and fails unless just so many are served. */
  void expect(Server server, int calls, int served) throws IOException {
    String report = run(server, "-n" + calls);
    if (figure(ENDED, report) != calls || echoes(report) != served) {
      throw new IOException("expected " + served + " served: " + report + " from " + server.jvm());
    }
  }

  /** h2load does not read gRPC's status, but a call that fails brings no message. */
  private static double echoes(String report) throws IOException {
    return figure(DATA, report) / MESSAGE.length;
  }

  private String run(Server server, String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of("h2load", "-d", message.toString()));
    command.addAll(List.of("-H", "content-type: application/grpc", "-H", "te: trailers"));
    command.addAll(List.of(options));
    command.add("http://" + Loopback.HOST + ":" + server.port() + path);
    Child.Exit exit = new Child(folder, Map.of(), command).awaitExit();
    if (exit.code() != 0) {
      throw new IOException("h2load failed: " + exit);
    }
    return exit.stdout();
  }

  private static double figure(Pattern pattern, String report) throws IOException {
    Matcher found = pattern.matcher(report);
    if (!found.find()) {
      throw new IOException("calls failed: " + report);
    }
    return Double.parseDouble(found.group(1));
  }
}
