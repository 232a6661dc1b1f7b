package dev.weir.race;

import static dev.weir.race.Jmh.TIME;

import dev.weir.bench.BearerTokens;
import dev.weir.bench.Contender;
import dev.weir.bench.Decisions;
import dev.weir.bench.DecoratedMethod;
import dev.weir.bench.HeapPerKey;
import dev.weir.bench.Matching;
import dev.weir.bench.WovenMethod;
import dev.weir.it.harness.Build;
import dev.weir.it.harness.Child;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Jvm;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The races that need no server. */
final class LocalRaces {
  private static final String FIXED = "Weir, fixed window";
  private static final String BUCKET = "Weir, token bucket";
  private static final String BUCKET4J = "Bucket4j in Caffeine";
  private static final String RESILIENCE4J = "Resilience4j in Caffeine";
  private static final String HELD = "bytes a key";

  private static final String METHOD_RULES =
      """
      rules:
        - {method: dev.weir.bench.WovenMethod$Service#find, limit: 1000000000/s, by: '%s'}
        - {method: dev.weir.bench.WovenMethod$Service#closed, limit: 0/s, return: false}
      """;

  private LocalRaces() {}

  static void decisions(int rounds) throws Exception {
    for (int threads = 1; threads <= 2; threads++) {
      Race race =
          new Race("One decision over 8,192 keys, on " + threads + " of the cores")
              .enter(FIXED, decision(Contender.WEIR_FIXED).threads(threads))
              .enter(BUCKET, decision(Contender.WEIR_BUCKET).threads(threads))
              .enter(BUCKET4J, decision(Contender.BUCKET4J).threads(threads))
              .enter(RESILIENCE4J, decision(Contender.RESILIENCE4J).threads(threads))
              .enter("A bare map, clock and CAS", decision(Contender.BARE_MAP).threads(threads))
              .run(rounds);
      double peer = race.lowest(TIME, BUCKET4J, RESILIENCE4J);
      for (String weir : List.of(FIXED, BUCKET)) {
        Race.atLeast(
            threads == 1 ? 1.5 : 2,
            weir + ", times the faster peer",
            peer / race.median(weir, TIME));
      }
    }
  }

  static void singleKey(int rounds) throws Exception {
    Race race =
        new Race("One decision on a single key")
            .enter(FIXED, decision(Contender.WEIR_FIXED).with("keys", 1))
            .enter("Sentinel", decision(Contender.SENTINEL).with("keys", 1))
            .enter("Guava", decision(Contender.GUAVA).with("keys", 1))
            .run(rounds);
    Race.atLeast(10, "times Sentinel", race.median("Sentinel", TIME) / race.median(FIXED, TIME));
  }

  static void heap(int rounds) throws Exception {
    Race race =
        new Race("Heap, at a million keys")
            .enter(FIXED, heapOf(Contender.WEIR_FIXED))
            .enter(BUCKET, heapOf(Contender.WEIR_BUCKET))
            .enter(BUCKET4J, heapOf(Contender.BUCKET4J))
            .run(rounds);
    for (String weir : List.of(FIXED, BUCKET)) {
      Race.atMost(
          1 / 3.0,
          weir + ", share of Bucket4j's",
          race.median(weir, HELD) / race.median(BUCKET4J, HELD));
    }
  }

  static void matching(int rounds) throws Exception {
    Race race = new Race("Matching a path");
    List<String> sizes = List.of("10", "1000", "10000");
    sizes.forEach(size -> race.enter(size + " rules", new Jmh(Matching.class).with("rules", size)));
    race.run(rounds);
    DoubleSummaryStatistics times =
        sizes.stream().mapToDouble(size -> race.median(size + " rules", TIME)).summaryStatistics();
    Race.atMost(2, "slowest over fastest", times.getMax() / times.getMin());
  }

  static void rejections(int rounds) throws Exception {
    Race race =
        new Race("A flood of rejections over 8,192 keys, which only Weir logs")
            .enter(FIXED, rejection(Contender.WEIR_FIXED))
            .enter(BUCKET, rejection(Contender.WEIR_BUCKET))
            .enter(BUCKET4J, rejection(Contender.BUCKET4J))
            .run(rounds);
    for (String weir : List.of(FIXED, BUCKET)) {
      Race.atMost(
          1,
          weir + ", share of Bucket4j's time",
          race.median(weir, TIME) / race.median(BUCKET4J, TIME));
    }
  }

  static void methods(int rounds) throws Exception {
    String decorator = "Resilience4j's decorator";
    String weir = "Weir";
    for (String by : List.of("route", "arg:0")) {
      Race race =
          new Race("A method that does nothing, counted by " + by)
              .enter(weir, method(by))
              .enter(decorator, new Jmh(DecoratedMethod.class).with("keyed", !by.equals("route")))
              .run(rounds);
      Race.atMost(
          1,
          "share of the decorator's time",
          race.median(weir, TIME) / race.median(decorator, TIME));
      Race.atMost(32, Jmh.ALLOCATED, race.median(weir, Jmh.ALLOCATED));
    }
  }

  static void otherPaths(int rounds) throws Exception {
    new Race("Other decisions over 8,192 keys")
        .enter("Weir, sliding window", decision(Contender.WEIR_SLIDING))
        .enter("Weir, a rule with a ban", decision(Contender.WEIR_BAN))
        .enter("Weir, banned and logged", rejection(Contender.WEIR_BAN))
        .run(rounds);
  }

  static void tokens(int rounds) throws Exception {
    String seen = "A token seen before";
    String flooded = "The same, after 50,000 forged ones";
    Race race =
        new Race("From a bearer token to one of its claims")
            .enter(seen, token(BearerTokens.Kind.SEEN))
            .enter(flooded, token(BearerTokens.Kind.SEEN_BEFORE_FLOOD))
            .enter("A forged token", token(BearerTokens.Kind.FORGED))
            .run(rounds);
    for (String known : List.of(seen, flooded)) {
      Race.atMost(1_000, known + ", in ns", race.median(known, TIME));
    }
  }

  private static Jmh token(BearerTokens.Kind kind) {
    return new Jmh(BearerTokens.class).with("kind", kind);
  }

  private static Jmh decision(Contender contender) {
    return new Jmh(Decisions.class).with("contender", contender);
  }

  /** The block log's thread works once a second, so the compiler takes longer to reach it. */
  private static Jmh rejection(Contender contender) {
    return decision(contender).with("passing", false).warmUpSeconds(6);
  }

  private static Jmh method(String by) throws IOException {
    return new Jmh(WovenMethod.class).underAgent(METHOD_RULES.formatted(by));
  }

  private static Callable<Map<String, Double>> heapOf(Contender contender) {
    List<String> arguments =
        List.of(
            "-Xmx2g",
            // Otherwise a full collection may leave dead objects in place, which count as used.
            "-XX:MarkSweepDeadRatio=0",
            "-cp",
            System.getProperty("java.class.path"),
            HeapPerKey.class.getName(),
            contender.name());
    return () -> {
      Child.Exit exit = Jvm.start(Jdk.JDK17, Build.newRunFolder(), Map.of(), arguments).awaitExit();
      if (exit.code() != 0) {
        throw new IOException(exit.stderr());
      }
      return Map.of(HELD, Double.parseDouble(exit.stdout().trim()));
    };
  }
}
