package dev.weir.redis;

import static dev.weir.redis.FleetKeys.LAST_REPORT_MILLIS;
import static dev.weir.redis.FleetKeys.MOST_BYTES;
import static dev.weir.redis.FleetKeys.MOST_NODES;
import static dev.weir.redis.FleetKeys.REPORT_MILLIS;
import static dev.weir.redis.FleetKeys.SILENCE_MILLIS;
import static java.util.stream.Collectors.toList;

import dev.weir.fleet.Change;
import dev.weir.fleet.FleetJson;
import dev.weir.fleet.Member;
import dev.weir.fleet.NodeReport;
import dev.weir.inventory.Endpoint;
import dev.weir.redis.client.Redis;
import dev.weir.redis.client.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Reads what JVMs left in Redis. Anyone may have written it, so every read has a bound. */
final class FleetReader {
  private static final int MOST_MEMBER_BYTES = 512;
  private static final int MOST_CHANGE_BYTES = 20_000;
  private static final int MOST_BYTES_IN_ALL = 32 << 20;

  private final Script last = Script.load("fleet-last");
  private final Script text = Script.load("fleet-text");
  private final Redis redis;
  private final FleetKeys keys;

  FleetReader(Redis redis, FleetKeys keys) {
    this.redis = redis;
    this.keys = keys;
  }

  /** The reports of all JVMs but this member. Past the bound, the stalest are left out. */
  List<Member> peers(String self) {
    List<Member> peers = new ArrayList<>();
    long bytes = 0;
    for (String member : newestFirst("ZRANGE", keys.members(), MOST_NODES, MOST_MEMBER_BYTES)) {
      if (member.equals(self) || bytes > MOST_BYTES_IN_ALL) {
        continue;
      }
      List<?> found = run(text, keys.report(member), MOST_BYTES);
      if (found.isEmpty()) {
        redis.control(client -> client.zrem(keys.members(), member));
        continue;
      }
      long left = (Long) found.get(0);
      String json = (String) found.get(1);
      bytes += json.length();
      FleetJson.read(json, NodeReport.class)
          .filter(report -> report.member().equals(member))
          .ifPresent(report -> peers.add(member(report, left)));
    }
    peers.sort(
        Comparator.comparing((Member peer) -> peer.gone() ? peer.ageMillis() : -1)
            .thenComparing(peer -> peer.report().id()));
    return peers;
  }

  private static Member member(NodeReport report, long millisToLive) {
    long age = Math.max(0, (report.stopped() ? LAST_REPORT_MILLIS : REPORT_MILLIS) - millisToLive);
    return new Member(report, age < SILENCE_MILLIS, age);
  }

  /** Merged as they arrive, so that many JVMs take little more memory than one. */
  List<Endpoint> endpoints(List<NodeReport> nodes) {
    List<Endpoint> merged = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < nodes.size() && bytes <= MOST_BYTES_IN_ALL; i++) {
      List<?> found = run(text, keys.endpoints(nodes.get(i).member()), MOST_BYTES);
      if (!found.isEmpty()) {
        String json = (String) found.get(1);
        bytes += json.length();
        Endpoint[] listed = FleetJson.read(json, Endpoint[].class).orElse(new Endpoint[0]);
        Arrays.stream(listed).filter(endpoint -> !endpoint.name().isEmpty()).forEach(merged::add);
        merged = Endpoint.mergeByName(merged);
      }
    }
    return merged;
  }

  List<Change> history() {
    return FleetJson.readChanges(
        newestFirst("LRANGE", keys.history(), Change.MOST_KEPT, MOST_CHANGE_BYTES));
  }

  private List<String> newestFirst(String command, String key, int count, int bytesEach) {
    List<String> items = new ArrayList<>();
    run(last, key, command, count, bytesEach).forEach(item -> items.add((String) item));
    Collections.reverse(items);
    return items;
  }

  private List<?> run(Script script, String key, Object... args) {
    List<String> words = Arrays.stream(args).map(String::valueOf).collect(toList());
    return (List<?>)
        redis.control(
            client -> client.eval(script.source(), Collections.singletonList(key), words));
  }
}
