package dev.weir.race;

import static java.util.stream.Collectors.joining;

import dev.weir.bench.Bucket4jFilter;
import dev.weir.bench.TrivialServer;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Program;
import dev.weir.it.harness.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A trivial servlet under wrk. One run varies by more than a limiter costs, so the servers stay up
 * and warm, take many short turns, and are compared turn by turn.
 */
public final class ServletRace {
  private static final int WARM_UP_TURNS = 70;
  private static final int TURNS_PER_ROUND = 20;
  private static final List<String> HEAP = List.of("-Xms256m", "-Xmx256m");
  private static final Request REQUEST = Request.get(TrivialServer.PATH);
  private static final int RULES = 1_000;
  private static final String WITH_RULES = "1,000 rules, ";
  private static final String MATCHING =
      "  - {uri: %s, limit: %d/min, algorithm: token-bucket, by: ip}\n"
          .formatted(TrivialServer.PATH, Bucket4jFilter.PER_MINUTE);

  private ServletRace() {}

  static void run(int rounds) throws Exception {
    try (Server bare = Server.start(new Trivial(), HEAP);
        Server weir = underWeir(otherRules())) {
      bare.expect(REQUEST, 200, false);
      weir.expect(REQUEST, 200, false);
      // Shows that the rules are in force.
      weir.expect(Request.get("/api/report1/x"), 200, true);
      duel(WITH_RULES + "none matching", weir, "No agent", bare, 0.97, rounds);
    }
    try (Server filter = Server.start(new Trivial(Bucket4jFilter.class.getName()), HEAP);
        Server weir = underWeir(otherRules() + MATCHING)) {
      filter.expect(REQUEST, 200, true);
      weir.expect(REQUEST, 200, true);
      duel(WITH_RULES + "and one by ip that matches", weir, "Bucket4j filter", filter, 1, rounds);
    }
  }

  /** The share of its throughput that a calm app keeps when its rules gain {@code overload}. */
  public static double withOverload(int rounds) throws Exception {
    String rules = "rules: [{uri: /login, limit: 5/min}]\n";
    try (Server without = underWeir(rules);
        Server with = underWeir(rules + "overload: {}\n")) {
      for (Server server : List.of(without, with)) {
        server.expect(REQUEST, 200, false);
        // Shows that the file was accepted.
        server.expect(Request.get("/login"), 200, true);
      }
      return duel("overload protection", with, "Weir without it", without, 0.98, rounds);
    }
  }

  private static double duel(
      String rules, Server weir, String rivalName, Server rival, double target, int rounds)
      throws Exception {
    Wrk wrk = new Wrk(TrivialServer.PATH);
    for (int i = 0; i < WARM_UP_TURNS; i++) {
      wrk.load(weir);
      wrk.load(rival);
    }
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    new Race("A trivial servlet with " + rules)
        .enter("Weir", () -> turn(wrk, weir, ours))
        .enter(rivalName, () -> turn(wrk, rival, theirs))
        .run(rounds * TURNS_PER_ROUND);
    return judge(
        target, IntStream.range(0, ours.size()).mapToDouble(i -> ours.get(i) / theirs.get(i)));
  }

  private static double judge(double target, DoubleStream ratioByTurn) {
    double[] ratios = ratioByTurn.sorted().toArray();
    int last = ratios.length - 1;
    // The number of turns below the true median is binomial, with a deviation of sqrt(n) / 2.
    int low = (int) (last / 2.0 - Math.sqrt(ratios.length));
    double median = (ratios[last / 2] + ratios[last - last / 2]) / 2;
    Race.atLeast(
        target,
        String.format(
            Locale.ROOT,
            "throughput ratio, median of %d turns (95%% confidence: %.3f to %.3f)",
            ratios.length,
            ratios[low],
            ratios[last - low]),
        median);
    return median;
  }

  private static Map<String, Double> turn(Wrk wrk, Server server, List<Double> rates)
      throws IOException {
    Map<String, Double> figures = wrk.load(server);
    rates.add(figures.get(Wrk.RATE));
    return figures;
  }

  private static Server underWeir(String rules) throws IOException {
    return Server.start(
        new Trivial(), Stream.concat(HEAP.stream(), Server.weir(rules).stream()).toList());
  }

  /** They share the start of the servlet's path, and a tenth of them have a wildcard there. */
  private static String otherRules() {
    return IntStream.range(0, RULES)
        .mapToObj(i -> (i % 10 == 0 ? "/api/*/part%d" : "/api/report%d/**").formatted(i))
        .map("  - {uri: '%s', limit: 100/min, by: ip}\n"::formatted)
        .collect(joining("", "rules:\n", ""));
  }

  private record Trivial(List<String> filters) implements Program {
    Trivial(String... filters) {
      this(List.of(filters));
    }

    @Override
    public Jdk jdk() {
      return Jdk.JDK17;
    }

    @Override
    public List<String> install(Path folder, int port) {
      String classPath = System.getProperty("java.class.path");
      Stream<String> server = Stream.of("-cp", classPath, TrivialServer.class.getName(), "" + port);
      return Stream.concat(server, filters.stream()).toList();
    }
  }
}
