package dev.weir.race;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bench.RedisContender;
import dev.weir.bench.RedisLoad;
import dev.weir.it.harness.Build;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.RedisServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A contender in a JVM of its own, with a Redis of its own. Both idle between its turns, so that
 * one long warm-up serves every round.
 */
final class RedisRunner implements AutoCloseable {
  static final String RATE = "decisions/s";
  private static final String P99 = "microseconds at p99";
  private static final String IN_JVM = "processor microseconds in the JVM";
  private static final String IN_REDIS = "processor microseconds in Redis";
  private static final Pattern REDIS_SECONDS = Pattern.compile("used_cpu_(?:sys|user):([\\d.]+)");

  private final RedisContender contender;
  private final RedisServer redis = RedisServer.start();
  private final Process jvm;
  private final PrintWriter orders;

  RedisRunner(RedisContender contender, int keys, int limit, Duration window) throws IOException {
    this.contender = contender;
    // Not the harness's Jvm, which turns the optimising compiler off.
    jvm =
        new ProcessBuilder(
                Jdk.JDK17.java().toString(),
                "-Xms512m",
                "-Xmx512m",
                "-Djava.io.tmpdir=" + Build.newRunFolder(),
                "-cp",
                System.getProperty("java.class.path"),
                RedisLoad.class.getName(),
                contender.name(),
                redis.url(),
                Integer.toString(keys),
                Integer.toString(limit),
                window.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    orders = new PrintWriter(jvm.getOutputStream(), true, UTF_8);
  }

  /** Runs the load for this long, and gives its figures by their units. */
  Map<String, Double> run(Duration length) throws IOException {
    double redisBefore = redisSeconds();
    double jvmBefore = jvmSeconds();
    orders.println(length);
    String line = jvm.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException(contender + " has failed");
    }
    String[] figures = line.split(" ", -1);
    double decisions = Double.parseDouble(figures[0]);
    return Map.of(
        RATE, decisions / Double.parseDouble(figures[1]),
        P99, Double.valueOf(figures[2]),
        IN_JVM, (jvmSeconds() - jvmBefore) * 1e6 / decisions,
        IN_REDIS, (redisSeconds() - redisBefore) * 1e6 / decisions);
  }

  private double jvmSeconds() {
    return jvm.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
  }

  private double redisSeconds() {
    return REDIS_SECONDS
        .matcher(redis.cli("INFO", "cpu"))
        .results()
        .mapToDouble(seconds -> Double.parseDouble(seconds.group(1)))
        .sum();
  }

  @Override
  public void close() {
    jvm.destroyForcibly().onExit().join();
    redis.close();
  }
}
