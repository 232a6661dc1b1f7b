package dev.weir.race.server;

import dev.weir.bench.TrivialServer;
import dev.weir.it.harness.Build;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Request;
import dev.weir.race.RacedApp;
import dev.weir.race.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The races on servers that have no servlets. */
public final class EventLoopRaces {
  private static final Request REQUEST = Request.get(TrivialServer.PATH);
  private static final String NO_AGENT = "No agent";
  private static final String NONE_MATCHING = " with 1,000 rules, none matching";

  private static final String GATEWAY_TITLE = "Spring Cloud Gateway, counting one key in Redis: ";
  private static final String PEER = "RedisRateLimiter";

  /** The gateway never comes near it. */
  private static final int PER_SECOND = 1_000_000;

  private static final String GATEWAY_RULES =
      """
      store: {type: redis, url: '%s', timeout: 2s, on-failure: deny}
      rules:
        - {name: gateway.reports, limit: %d/s, algorithm: %s, by: ip}
      """;

  private EventLoopRaces() {}

  public static void webFlux(int rounds) throws Exception {
    RacedApp app = RacedApp.webFlux();
    try (Server bare = Server.bare(app);
        Server weir = Server.underWeir(app, OtherRules.forHttp())) {
      bare.expect(REQUEST, 200, false);
      weir.expect(REQUEST, 200, false);
      // Shows that the rules are in force. Both get it, so that their compilers see the same calls.
      bare.expect(Request.get(OtherRules.LIMITED_PATH), 200, false);
      weir.expect(Request.get(OtherRules.LIMITED_PATH), 200, true);
      new Duel(
              "A trivial WebFlux controller" + NONE_MATCHING, new Wrk(TrivialServer.PATH), 25, 0.97)
          .run(weir, NO_AGENT, bare, rounds);
    }
  }

  public static void grpc(int rounds) throws Exception {
    RacedApp app = RacedApp.grpc();
    String limited = "/bench.Reports/Limited";
    String rules =
        OtherRules.forGrpc()
            + "  - {uri: %s, limit: 1/h, algorithm: token-bucket}\n".formatted(limited);
    try (Server bare = Server.bare(app);
        Server weir = Server.underWeir(app, rules)) {
      // Shows that the rules are in force.
      new H2load(limited).expect(bare, 3, 3);
      new H2load(limited).expect(weir, 3, 1);
      new Duel("A trivial gRPC method" + NONE_MATCHING, new H2load("/bench.Reports/Get"), 14, 0.97)
          .run(weir, NO_AGENT, bare, rounds);
    }
  }

  public static void gateway(int rounds) throws Exception {
    RacedApp app = RacedApp.gateway();
    Path rules = Build.newRunFolder().resolve("rules.yaml");
    try (RedisServer redis = RedisServer.start();
        Server upstream = Server.bare(RacedApp.onOwnClassPath(TrivialServer.class));
        Server own =
            Server.bare(app.with("" + upstream.port(), "" + redis.port(), "" + PER_SECOND));
        Server weir =
            Server.underWeir(
                app.with("" + upstream.port(), "" + redis.port()),
                gatewayRules(rules, redis, "token-bucket"))) {
      own.expect(REQUEST, 200, false);
      expectCountsIn(redis, weir);
      // Weir leases no permits from a bucket, so here each request goes to Redis, as its peer's
      // does.
      Wrk load = Wrk.expectingCounts(TrivialServer.PATH);
      new Duel(GATEWAY_TITLE + "a token bucket", load, 35, 1.3).run(weir, PEER, own, rounds);

      weir.jvm()
          .stderr()
          .awaitAfter(() -> gatewayRules(rules, redis, "fixed-window"), "INFO", "reloaded");
      new Duel(GATEWAY_TITLE + "the default, a fixed window with leases", load, 8, 1.3)
          .run(weir, PEER, own, rounds);
    }
  }

  private static Path gatewayRules(Path file, RedisServer redis, String algorithm)
      throws IOException {
    return Files.writeString(file, GATEWAY_RULES.formatted(redis.url(), PER_SECOND, algorithm));
  }

  private static void expectCountsIn(RedisServer redis, Server weir) throws IOException {
    int requests = 20;
    long before = redis.scriptCalls();
    for (int i = 0; i < requests; i++) {
      weir.expect(REQUEST, 200, true);
    }
    if (redis.scriptCalls() - before < requests) {
      throw new IOException("not every request was counted in Redis by " + weir.jvm());
    }
  }
}
