package dev.weir.race;

import dev.weir.it.harness.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** One fork of a JMH benchmark, as one turn in a race. */
final class Jmh implements Callable<Map<String, Double>> {
  static final String TIME = "ns";
  static final String ALLOCATED = "bytes allocated";

  private final ChainedOptionsBuilder options;

  /** Touched beforehand, or a contender that allocates would be charged for the page faults. */
  private final List<String> flags =
      new ArrayList<>(List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"));

  Jmh(Class<?> benchmark) {
    options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark.getName() + "."))
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(5)
            .warmupTime(TimeValue.milliseconds(500))
            .measurementIterations(1)
            .measurementTime(TimeValue.seconds(1))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true);
  }

  Jmh with(String parameter, Object value) {
    options.param(parameter, value.toString());
    return this;
  }

  Jmh warmUpSeconds(int seconds) {
    options.warmupIterations(2 * seconds);
    return this;
  }

  Jmh threads(int count) {
    options.threads(count);
    return this;
  }

  Jmh underAgent(String rules) throws IOException {
    Path file = Files.writeString(Build.newRunFolder().resolve("rules.yaml"), rules);
    flags.add("-javaagent:" + Build.agentJar() + "=" + file);
    return this;
  }

  @Override
  public Map<String, Double> call() throws Exception {
    Path folder = Build.newRunFolder();
    options
        .output(folder.resolve("stdout").toString())
        .jvmArgs(
            Stream.concat(flags.stream(), Stream.of("-Djava.io.tmpdir=" + folder))
                .toArray(String[]::new));
    RunResult result = new Runner(options.build()).runSingle();
    return Map.of(
        TIME,
        result.getPrimaryResult().getScore(),
        ALLOCATED,
        result.getSecondaryResults().get("gc.alloc.rate.norm").getScore());
  }
}
