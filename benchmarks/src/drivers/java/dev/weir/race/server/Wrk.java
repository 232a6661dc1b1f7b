package dev.weir.race.server;

import dev.weir.it.harness.Build;
import dev.weir.it.harness.Child;
import dev.weir.it.harness.Loopback;
import dev.weir.race.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Loads a server with wrk, over connections that stay open. */
final class Wrk implements Duel.Load {
  private static final String P99 = "us at p99";

  /** wrk takes whole seconds only, but when interrupted it stops at its next tenth and reports. */
  private static final String COMMAND =
      "timeout --foreground --preserve-status -s INT 0.19 wrk -t1 -c16 -d1";

  private static final String ON_FIRST_CORE = "taskset -c 0 ";

  /** wrk's own report rounds its figures. It counts each status from 400 up as an error. */
  private static final String REPORT =
      """
      wrong = 0
      setup = function(thread) sender = thread end
      done = function(summary, latency)
        local e = summary.errors
        local failed = e.connect + e.read + e.write + e.timeout + sender:get("wrong")
        failed = failed + (rejecting and summary.requests - e.status or e.status)
        io.stderr:write(string.format(
          "%d %d %d %d", failed, summary.requests, summary.duration, latency:percentile(99)))
      end
      """;

  /** A limiter that fails open leaves this header out, or gives -1. */
  private static final String FIND_UNCOUNTED =
      """
      response = function(status, headers)
        if (tonumber(headers["X-RateLimit-Remaining"]) or -1) < 0 then wrong = wrong + 1 end
      end
      """;

  /** Weir chooses its answer by this header, which most clients send and wrk does not. */
  private static final String FLOOD =
      """
      wrk.headers["Accept"] = "*/*"
      rejecting = true
      response = function(status)
        if status ~= 429 then wrong = wrong + 1 end
      end
      """;

  private final Path folder = Build.newRunFolder();
  private final Path script;
  private final String path;
  private final String commandLine;

  Wrk(String path) throws IOException {
    this(path, REPORT, COMMAND);
  }

  private Wrk(String path, String lua, String commandLine) throws IOException {
    this.path = path;
    this.commandLine = commandLine;
    script = Files.writeString(folder.resolve("report.lua"), lua);
  }

  /** One that also fails on any answer that no limiter has counted. */
  static Wrk expectingCounts(String path) throws IOException {
    return new Wrk(path, REPORT + FIND_UNCOUNTED, COMMAND);
  }

  /** One that keeps off the core of a {@linkplain Server#pin pinned} server. */
  static Wrk pinned(String path) throws IOException {
    return new Wrk(path, REPORT, ON_FIRST_CORE + COMMAND);
  }

  /** The same, but it fails on any answer other than 429. */
  static Wrk pinnedFlood(String path) throws IOException {
    return new Wrk(path, REPORT + FLOOD, ON_FIRST_CORE + COMMAND);
  }

  @Override
  public Map<String, Double> turn(Server server) throws IOException {
    String url = "http://" + Loopback.HOST + ":" + server.port() + path;
    List<String> command = new ArrayList<>(List.of(commandLine.split(" ", -1)));
    command.addAll(List.of("-s", script.toString(), url));
    ThreadTimes before = ThreadTimes.of(server.jvm().pid());
    Child.Exit exit = new Child(folder, Map.of(), command).awaitExit();
    double cpuMicros = ThreadTimes.of(server.jvm().pid()).microsSince(before);
    if (exit.code() != 0 || !exit.stderr().startsWith("0 ")) {
      throw new IOException(
          "requests failed, or got the wrong answer: " + exit + " from " + server.jvm());
    }
    String[] report = exit.stderr().split(" ", -1);
    double requests = Double.parseDouble(report[1]);
    return Map.of(
        Duel.RATE,
        requests * 1e6 / Double.parseDouble(report[2]),
        P99,
        Double.parseDouble(report[3]),
        Duel.CPU,
        cpuMicros / requests);
  }
}
