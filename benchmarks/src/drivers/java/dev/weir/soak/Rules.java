package dev.weir.soak;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** The rules file that both JVMs run. Overload protection answers 503, and the rules 429. */
record Rules(String redisUrl, String partnerUrl) {
  private static final String START =
      """
      app: soak
      store: {url: "%s", timeout: %dms, max-memory: 1MB}
      console: {listen: "${CONSOLE_PORT}", token: "${CONSOLE_TOKEN}"}
      identity: {trusted-proxies: [127.0.0.1]}
      overload: {response: {status: 503}}
      rules:
        - {id: flood, uri: /shop/flood/*, limit: 5/min, by: "header:X-Key"}
        - {id: flood-memory, uri: /shop/flood-memory/*, limit: 5/h, by: "header:X-Key", store: memory}
        - {id: recovery, uri: /shop/recovery, limit: 999/s}
        - {uri: /shop/round-%d, limit: 1/s}
      """;

  /** So long that no call times out and passes uncounted while a measurement pauses its JVM. */
  static final long STORE_TIMEOUT_MILLIS = 2_000;

  String forRound(int round) {
    return START.formatted(redisUrl, STORE_TIMEOUT_MILLIS, round)
        + Stream.concat(
                Probe.ALL.stream().map(Probe::rule),
                Stream.of(Route.values()).map(route -> route.rule(partnerUrl)))
            .map(rule -> "  - " + rule + "\n")
            .collect(joining());
  }
}
