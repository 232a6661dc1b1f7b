package dev.weir.race.server;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/**
 * 1,000 rules that do not match the raced path. They share its start, and a tenth of them have a
 * wildcard.
 */
final class OtherRules {
  /** A path that one of the HTTP rules does match. */
  static final String LIMITED_PATH = "/api/report1/x";

  private static final int RULES = 1_000;

  private OtherRules() {}

  static String forHttp() {
    return rules("/api/report%d/**", "/api/*/part%d");
  }

  static String forGrpc() {
    return rules("/bench.Reports/Get%d", "/*/Part%d");
  }

  private static String rules(String plain, String wildcard) {
    return IntStream.range(0, RULES)
        .mapToObj(i -> (i % 10 == 0 ? wildcard : plain).formatted(i))
        .map("  - {uri: '%s', limit: 100/min, by: ip}\n"::formatted)
        .collect(joining("", "rules:\n", ""));
  }
}
