package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.config.yaml.InvalidRulesException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.openjdk.jmh.util.SampleBuffer;

/**
 * Has many threads ask a contender, each as soon as it has its last answer. Each line of input says
 * for how long, and is answered with the decisions in a second and the microseconds that 99% of
 * them stay within.
 */
public final class RedisLoad {
  static final int THREADS = 32;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Supplier<Predicate<String>> limiter;
  private final List<String[]> orders = new ArrayList<>();

  private RedisLoad(Supplier<Predicate<String>> limiter, List<String> keys) {
    this.limiter = limiter;
    for (int thread = 0; thread < THREADS; thread++) {
      orders.add(Clients.shuffled(keys, thread));
    }
  }

  /** Takes the contender's name, Redis's URL, the number of keys, the limit and the window. */
  public static void main(String[] args)
      throws IOException, InvalidRulesException, InterruptedException, ExecutionException {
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
      SampleBuffer nanos = load.run(Duration.parse(turn));
      double rate = nanos.count() / ((System.nanoTime() - start) / 1e9);
      System.out.println(rate + " " + nanos.getStatistics(1e-3).getPercentile(99));
    }
    System.exit(0);
  }

  private SampleBuffer run(Duration length) throws InterruptedException, ExecutionException {
    long end = System.nanoTime() + length.toNanos();
    List<Callable<SampleBuffer>> callers = new ArrayList<>();
    orders.forEach(keys -> callers.add(() -> ask(limiter.get(), keys, end)));
    SampleBuffer all = new SampleBuffer();
    for (Future<SampleBuffer> caller : threads.invokeAll(callers)) {
      all.addAll(caller.get());
    }
    return all;
  }

  private static SampleBuffer ask(Predicate<String> passes, String[] keys, long end) {
    SampleBuffer nanos = new SampleBuffer();
    long before = System.nanoTime();
    for (int i = 0; before - end < 0; i = (i + 1) % keys.length) {
      if (!passes.test(keys[i])) {
        throw new IllegalStateException("a call within the limit was refused");
      }
      long after = System.nanoTime();
      nanos.add(after - before);
      before = after;
    }
    return nanos;
  }
}
