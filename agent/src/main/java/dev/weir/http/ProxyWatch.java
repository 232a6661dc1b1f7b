package dev.weir.http;

import dev.weir.base.Health;
import dev.weir.net.IpAddress;
import dev.weir.net.Network;
import dev.weir.net.Networks;
import dev.weir.rule.source.Identity;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Warns when nearly every client seems to be one private address that forwards for others, which
 * puts them all under one quota. It looks at the first few of every thousand requests.
 */
final class ProxyWatch {
  static final int SAMPLE = 20;
  static final int PERIOD = 1_000;

  private static final int NEARLY_ALL = 18;
  private static final String WARNING = "untrusted-proxy";
  private static final List<String> USUAL_HEADERS =
      Arrays.asList("X-Forwarded-For", "Forwarded", "X-Real-IP");
  private static final Networks PRIVATE =
      Networks.of(
          Stream.of(
                  "10.0.0.0/8",
                  "172.16.0.0/12",
                  "192.168.0.0/16",
                  "100.64.0.0/10",
                  "169.254.0.0/16",
                  "127.0.0.0/8",
                  "::1",
                  "fc00::/7",
                  "fe80::/10")
              .map(Network::parse)
              .collect(Collectors.toList()));

  private final Health health;

  /** Not atomic: every request passes here, and a lost step only moves the sample. */
  private int nextTurn;

  /** The warning that each sampled request speaks for. A race costs one vote at most. */
  private final @Nullable String[] votes = new String[SAMPLE];

  ProxyWatch(Health health) {
    this.health = health;
  }

  void observe(HttpRequest request, String address, Identity identity) {
    int turn = nextTurn;
    nextTurn = (turn + 1) % PERIOD;
    if (turn < SAMPLE) {
      votes[turn] = vote(request, address, identity);
      if (turn == SAMPLE - 1) {
        count();
      }
    }
  }

  /** Starts afresh under new rules, which may trust the proxy or no longer read addresses. */
  void restart() {
    nextTurn = 0;
    health.withdraw(WARNING);
  }

  private void count() {
    List<@Nullable String> cast = Arrays.asList(votes);
    for (String vote : cast) {
      if (vote != null && Collections.frequency(cast, vote) >= NEARLY_ALL) {
        health.warn(WARNING, vote);
        return;
      }
    }
    health.withdraw(WARNING);
  }

  private static @Nullable String vote(HttpRequest request, String address, Identity identity) {
    IpAddress client = IpAddress.parse(address);
    if (!PRIVATE.contains(client)) {
      return null;
    }
    String header =
        Stream.concat(Stream.of(identity.ipHeader), USUAL_HEADERS.stream())
            .filter(name -> namesAnother(request, name, address))
            .findFirst()
            .orElse(null);
    if (header == null) {
      return null;
    }
    boolean trusted = identity.trustedProxies.contains(client);
    boolean read = header.equalsIgnoreCase(identity.ipHeader);
    if (trusted && read) {
      return null;
    }
    return "nearly all requests come from the private address "
        + address
        + " and carry "
        + header
        + ", so their clients share one quota; if that is your proxy, "
        + (trusted ? "" : "add it to identity.trusted-proxies")
        + (trusted || read ? "" : " and ")
        + (read ? "" : "set identity.ip-header to " + header);
  }

  /** A header that begins with the client has been read already, by Weir or by the container. */
  private static boolean namesAnother(HttpRequest request, String header, String client) {
    List<String> hops = ForwardingHeader.hops(request, header);
    return !hops.isEmpty() && !client.equals(String.valueOf(IpAddress.parse(hops.get(0))));
  }
}
