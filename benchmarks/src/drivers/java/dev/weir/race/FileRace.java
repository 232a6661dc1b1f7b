package dev.weir.race;

import static dev.weir.race.Jmh.ALLOCATED;
import static dev.weir.race.Jmh.TIME;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bench.FileCalls;
import dev.weir.bench.FileCalls.Job;
import dev.weir.it.harness.Build;
import dev.weir.it.harness.Jdk;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The file store beside that of 1.0. A JVM under each jar stays warm, and they take short turns.
 */
final class FileRace {
  private static final String TODAY = "Weir";
  private static final String RELEASED = "Weir 1.0";
  private static final String LOCK = "A file's lock alone";
  private static final int WARM_UP_TURNS = 20;
  private static final int TURNS_PER_ROUND = 5;
  private static final double TARGET_NANOS = 2_000;
  private static final double TARGET_SHARE = 0.25;

  private FileRace() {}

  static void run(int rounds) throws Exception {
    try (Caller today = new Caller(Build.agentJar());
        Caller released = new Caller(Build.releasedJar())) {
      for (int i = 0; i < WARM_UP_TURNS; i++) {
        today.turn(Job.DECIDE);
        released.turn(Job.DECIDE);
      }
      Race race =
          new Race("A woven method on the file store, over 8,192 keys")
              .enter(TODAY, () -> today.turn(Job.DECIDE))
              .enter(RELEASED, () -> released.turn(Job.DECIDE))
              .enter(LOCK, () -> today.turn(Job.LOCK))
              .run(rounds * TURNS_PER_ROUND);
      PairedRatio share = race.ratio(TODAY, RELEASED, TIME);
      // Either target is enough, so the easier one is judged.
      double target = Math.max(TARGET_SHARE, TARGET_NANOS / race.median(RELEASED, TIME));
      Race.atMost(target, "share of 1.0's time, " + share.basis(), share.median());
    }
  }

  /** {@link FileCalls} under a jar of Weir, with a counts file of its own. */
  private static final class Caller implements AutoCloseable {
    private final Process jvm;
    private final PrintWriter jobs;
    private final Path log;

    Caller(Path jar) throws IOException, URISyntaxException {
      Path folder = Build.newRunFolder();
      // Not this JVM's class path, from which 1.0 would take today's launcher.
      Path classes =
          Path.of(FileCalls.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      List<String> command = new ArrayList<>();
      command.add(Jdk.JDK17.java().toString());
      command.addAll(List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"));
      command.add("-Djava.io.tmpdir=" + folder);
      command.addAll(Server.weir(jar, FileCalls.RULES));
      command.addAll(List.of("-cp", classes.toString(), FileCalls.class.getName()));
      log = folder.resolve("stderr");
      jvm =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectError(log.toFile())
              .start();
      jobs = new PrintWriter(jvm.getOutputStream(), true, UTF_8);
    }

    Map<String, Double> turn(Job job) throws IOException {
      jobs.println(job);
      String line = jvm.inputReader(UTF_8).readLine();
      if (line == null || Files.readString(log).contains("[weir] ERROR")) {
        throw new IOException("a call has failed:\n" + Files.readString(log));
      }
      String[] figures = line.split(" ", -1);
      return Map.of(TIME, Double.valueOf(figures[0]), ALLOCATED, Double.valueOf(figures[1]));
    }

    @Override
    public void close() {
      jvm.destroyForcibly().onExit().join();
    }
  }
}
