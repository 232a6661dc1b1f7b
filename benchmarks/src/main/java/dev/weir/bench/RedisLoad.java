package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.config.yaml.InvalidRulesException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jmh.util.SampleBuffer;

/**
 * Has many callers ask a contender, each as soon as it has its last answer. Each line of input says
 * for how long, and is answered with the number of decisions, the seconds that they took, and the
 * microseconds that 99% of them stay within.
 */
public final class RedisLoad {
  /** Those who ask a contender, with a thread each or without. */
  interface Callers {
    /** How many questions are in flight at once. */
    int count();

    /** Starts one caller. The result completes when its turn is over. */
    CompletableFuture<?> start(Turn turn);
  }

  private final Callers callers;
  private final List<String[]> orders = new ArrayList<>();
  private final Random random = new Random(0);

  private RedisLoad(Callers callers, List<String> keys) {
    this.callers = callers;
    for (int caller = 0; caller < callers.count(); caller++) {
      orders.add(Clients.shuffled(keys, caller));
    }
  }

  /** Takes the contender's name, Redis's URL, the number of keys, the limit and the window. */
  public static void main(String[] args) throws IOException, InvalidRulesException {
    // The peers' threads would keep the JVM alive after a failure.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              System.exit(1);
            });
    List<String> keys = Clients.first(Integer.parseInt(args[2]));
    var work =
        new RedisContender.Work(args[1], keys, Integer.parseInt(args[3]), Duration.parse(args[4]));
    RedisLoad load = new RedisLoad(RedisContender.valueOf(args[0]).open(work), keys);
    BufferedReader turns = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String turn = turns.readLine(); turn != null; turn = turns.readLine()) {
      long start = System.nanoTime();
      List<Turn> ended = load.run(Duration.parse(turn));
      double seconds = (System.nanoTime() - start) / 1e9;
      SampleBuffer nanos = new SampleBuffer();
      ended.forEach(each -> nanos.addAll(each.nanos));
      double p99 = nanos.getStatistics(1e-3).getPercentile(99);
      System.out.println(nanos.count() + " " + seconds + " " + p99);
    }
    System.exit(0);
  }

  private List<Turn> run(Duration length) {
    long end = System.nanoTime() + length.toNanos();
    List<Turn> turns =
        orders.stream().map(keys -> new Turn(keys, random.nextInt(keys.length), end)).toList();
    turns.stream().map(callers::start).toList().forEach(CompletableFuture::join);
    return turns;
  }
}
