package dev.weir.race.server;

import static dev.weir.bench.TrivialServer.CLOSED_PATH;
import static dev.weir.bench.TrivialServer.FLOODED_PATH;
import static dev.weir.bench.TrivialServer.LIMITED_PATH;

import dev.weir.bench.Bucket4jFilter;
import dev.weir.bench.TrivialServer;
import dev.weir.it.harness.Request;
import dev.weir.it.harness.Response;
import dev.weir.race.RacedApp;
import dev.weir.race.Server;
import dev.weir.race.server.Heats.Contender;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A trivial servlet under wrk. */
public final class ServletRace {
  private static final Request REQUEST = Request.get(TrivialServer.PATH);
  private static final String RULES =
      OtherRules.forHttp()
          + """
            - {uri: %s, limit: %d/min, algorithm: token-bucket, by: ip}
            - {uri: %s, limit: 1/h, algorithm: token-bucket, by: ip}
          """
              .formatted(LIMITED_PATH, Bucket4jFilter.PER_MINUTE, FLOODED_PATH);

  private static final String NO_AGENT = "No agent";
  private static final String CONTROL = "No agent, again";
  private static final String UNMATCHED = "Weir, no rule matching";
  private static final String MATCHED = "Weir, a rule by ip";
  private static final String FILTER = "Bucket4j filter";
  private static final String FLOODED = "Weir, flooded";
  private static final String FLOODED_FILTER = "Bucket4j filter, flooded";
  private static final String CONSTANT = "A constant 429";

  private ServletRace() {}

  /** Every race, the flood too. They share their JVMs, as warming one up takes so long. */
  public static void run(int rounds) throws Exception {
    System.out.printf("%nA trivial servlet, with 1,000 other rules for Weir%n");
    Heats heats = new Heats();
    for (int i = 0; i < Heats.countFor(rounds); i++) {
      try (Server weir = Server.underWeir(steady(), RULES);
          Server filters = withFilters();
          Server bare = Server.bare(steady());
          Server control = Server.bare(steady())) {
        List<Contender> contenders = new ArrayList<>(unmatched(weir, bare, control));
        contenders.addAll(matched(weir, filters));
        contenders.addAll(flooded(weir, filters));
        heats.run(contenders);
        weir.expectNoErrorLogged();
      }
    }

    heats.compare(CONTROL, NO_AGENT);
    heats.judge(UNMATCHED, NO_AGENT, 0.97);
    heats.judge(MATCHED, FILTER, 1);
    judgeFlood(heats);
  }

  /** The flood of rejections alone. */
  public static void flood(int rounds) throws Exception {
    System.out.printf("%nA flood of rejections over HTTP, with the block log on%n");
    Heats heats = new Heats();
    for (int i = 0; i < Heats.countFor(rounds); i++) {
      try (Server weir = Server.underWeir(steady(), RULES);
          Server filters = withFilters()) {
        heats.run(flooded(weir, filters));
        weir.expectNoErrorLogged();
      }
    }

    judgeFlood(heats);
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
      Wrk wrk = new Wrk(TrivialServer.PATH);
      return new Duel("A trivial servlet with overload protection", wrk, 14, 0.98)
          .run(with, "Weir without it", without, rounds);
    }
  }

  private static List<Contender> unmatched(Server weir, Server bare, Server control)
      throws IOException {
    for (Server server : List.of(weir, bare, control)) {
      server.expect(REQUEST, 200, false);
    }
    // Shows that the rules are in force.
    weir.expect(Request.get(OtherRules.LIMITED_PATH), 200, true);
    Wrk load = Wrk.pinned(TrivialServer.PATH);
    return List.of(
        new Contender(CONTROL, control, load),
        new Contender(NO_AGENT, bare, load),
        new Contender(UNMATCHED, weir, load));
  }

  private static List<Contender> matched(Server weir, Server filters) throws IOException {
    Request request = Request.get(LIMITED_PATH);
    expectAlike(weir.expect(request, 200, true), filters.expect(request, 200, true));
    Wrk load = Wrk.pinned(LIMITED_PATH);
    return List.of(new Contender(FILTER, filters, load), new Contender(MATCHED, weir, load));
  }

  private static List<Contender> flooded(Server weir, Server filters) throws IOException {
    Request request = Request.get(FLOODED_PATH);
    // Each uses up its one permit.
    weir.expect(request, 200, true);
    filters.expect(request, 200, true);
    Response rejection = weir.expect(request, 429, true);
    expectAlike(rejection, filters.expect(request, 429, true));
    expectAlike(rejection, filters.expect(Request.get(CLOSED_PATH), 429, true));
    Wrk load = Wrk.pinnedFlood(FLOODED_PATH);
    return List.of(
        new Contender(FLOODED, weir, load),
        new Contender(FLOODED_FILTER, filters, load),
        new Contender(CONSTANT, filters, Wrk.pinnedFlood(CLOSED_PATH)));
  }

  /** The constant answer shows the most that any limiter could gain on the filter. */
  private static void judgeFlood(Heats heats) {
    heats.judge(FLOODED, FLOODED_FILTER, 1.1);
    heats.compare(CONSTANT, FLOODED_FILTER);
  }

  /** Fails unless a peer sends the body and the headers that Weir sends. */
  private static void expectAlike(Response weir, Response peer) throws IOException {
    if (!weir.body().equals(peer.body())
        || !weir.headers().keySet().equals(peer.headers().keySet())) {
      throw new IOException("Weir answers " + weir + ", but its peer " + peer);
    }
  }

  private static Server withFilters() throws IOException {
    return Server.bare(trivial().with(TrivialServer.FIXED_POOL, TrivialServer.FILTERS));
  }

  private static Server underWeir(String rules) throws IOException {
    return Server.underWeir(trivial(), rules);
  }

  private static RacedApp steady() {
    return trivial().with(TrivialServer.FIXED_POOL);
  }

  private static RacedApp trivial() {
    return RacedApp.onOwnClassPath(TrivialServer.class);
  }
}
