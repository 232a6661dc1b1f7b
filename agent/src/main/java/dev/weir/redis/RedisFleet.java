package dev.weir.redis;

import static dev.weir.redis.FleetKeys.LAST_REPORT_MILLIS;
import static dev.weir.redis.FleetKeys.MOST_BYTES;
import static dev.weir.redis.FleetKeys.MOST_NODES;
import static dev.weir.redis.FleetKeys.REPORT_MILLIS;
import static dev.weir.redis.FleetKeys.SILENCE_MILLIS;
import static java.util.stream.Collectors.toList;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.fleet.Change;
import dev.weir.fleet.Fleet;
import dev.weir.fleet.FleetJson;
import dev.weir.fleet.LocalNode;
import dev.weir.fleet.Member;
import dev.weir.fleet.NodeReport;
import dev.weir.fleet.Roster;
import dev.weir.fleet.UnsavedChanges;
import dev.weir.inventory.Endpoint;
import dev.weir.redis.client.Redis;
import dev.weir.redis.client.Script;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The JVMs that report to one Redis; or what they last said, while Redis is down. */
public final class RedisFleet implements Fleet {
  /** How long a reading is reused, as one view of the console asks several times. */
  private static final long REUSE_MILLIS = 1_000;

  private static final long KEEP_ENDPOINTS_MILLIS = 30_000;
  private static final long HISTORY_MILLIS = TimeUnit.DAYS.toMillis(366);

  // Anyone may have written to Redis, so every read has a bound.
  private static final int MOST_MEMBER_BYTES = 512;
  private static final int MOST_CHANGE_BYTES = 20_000;
  private static final int MOST_BYTES_IN_ALL = 32 << 20;

  private final Script readLast = Script.load("fleet-last");
  private final Script readText = Script.load("fleet-text");
  private final Redis redis;
  private final FleetKeys keys;
  private final @Nullable LocalNode node;
  private final Layer reading;
  private final UnsavedChanges unsaved;
  private final Clock clock;
  private volatile Reading last = new Reading(Collections.emptyList(), OptionalLong.empty());
  private volatile List<Endpoint> peerEndpoints = Collections.emptyList();
  private volatile long endpointsAt = Long.MIN_VALUE / 2;

  /** {@code node} is null in a console that runs by itself, which is no member of the fleet. */
  public RedisFleet(
      Redis redis,
      String prefix,
      String app,
      @Nullable LocalNode node,
      Health health,
      Clock clock) {
    this.redis = redis;
    this.keys = new FleetKeys(prefix, app);
    this.node = node;
    this.reading = health.layer("fleet view");
    this.unsaved =
        new UnsavedChanges(
            this::addToHistory,
            health.layer("history"),
            "a change is in force but is not in " + keys.history());
    this.clock = clock;
  }

  @Override
  public Roster roster() {
    // While Redis is failing, only retry() reads it, so that the console does not wait.
    if (!reading.failing()) {
      readPeersOnce();
    }
    Reading known = last;
    boolean current = !reading.failing();
    long now = clock.millis();
    List<Member> members = new ArrayList<>();
    if (node != null) {
      members.add(new Member(node.report(), true, 0));
    }
    for (Member peer : known.peers) {
      members.add(current ? peer : peer.outOfSight(Math.max(0, now - known.at.orElse(now))));
    }
    return new Roster(members, node == null, current, known.at, now);
  }

  @Override
  public List<Endpoint> endpoints() {
    if (!reading.failing()) {
      readEndpoints();
    }
    List<Endpoint> all = new ArrayList<>(peerEndpoints);
    if (node != null) {
      all.addAll(node.endpoints());
    }
    return Endpoint.mergeByName(all);
  }

  @Override
  public List<Change> history() throws IOException {
    try {
      return FleetJson.readChanges(
          newestFirst("LRANGE", keys.history(), Change.MOST_KEPT, MOST_CHANGE_BYTES));
    } catch (StoreException e) {
      throw new IOException(keys.history() + ": " + e, e);
    }
  }

  @Override
  public void record(Change change) {
    unsaved.add(change);
  }

  private void addToHistory(Change change) throws IOException {
    try {
      redis.control(
          client -> {
            client.rpush(keys.history(), FleetJson.write(change));
            client.ltrim(keys.history(), -Change.MOST_KEPT, -1);
            return client.pexpire(keys.history(), HISTORY_MILLIS);
          });
    } catch (StoreException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Tries again whatever is failing, so that it recovers with nobody looking. */
  public void retry() {
    unsaved.save();
    // A console by itself would otherwise have no figures to show in an outage.
    if (reading.failing() || node == null) {
      readPeers();
    }
    if (node == null && !reading.failing() && passed(endpointsAt, KEEP_ENDPOINTS_MILLIS)) {
      readEndpoints();
    }
  }

  private synchronized void readPeersOnce() {
    if (!reading.failing() && passed(last.at.orElse(0), REUSE_MILLIS)) {
      readPeers();
    }
  }

  private void readPeers() {
    try {
      last = new Reading(fetchPeers(), OptionalLong.of(clock.millis()));
      reading.recovered();
    } catch (StoreException e) {
      cannotRead(e);
    }
  }

  private synchronized void readEndpoints() {
    readPeersOnce();
    if (!reading.failing() && passed(endpointsAt, REUSE_MILLIS)) {
      try {
        peerEndpoints =
            fetchEndpoints(
                last.peers.stream()
                    .filter(Member::live)
                    .map(member -> member.report)
                    .collect(toList()));
        endpointsAt = clock.millis();
      } catch (StoreException e) {
        cannotRead(e);
      }
    }
  }

  private boolean passed(long since, long millis) {
    return Math.abs(clock.millis() - since) >= millis;
  }

  private void cannotRead(StoreException cause) {
    reading.failed("the other JVMs' figures are old or missing", cause);
  }

  /** The other JVMs, and when Redis told of them. */
  private static final class Reading {
    final List<Member> peers;
    final OptionalLong at;

    Reading(List<Member> peers, OptionalLong at) {
      this.peers = peers;
      this.at = at;
    }
  }

  /** The other JVMs' reports. If they are too large in all, the oldest are left out. */
  private List<Member> fetchPeers() {
    String self = node == null ? "" : node.member();
    List<Member> peers = new ArrayList<>();
    long bytes = 0;
    for (String member : newestFirst("ZRANGE", keys.members(), MOST_NODES, MOST_MEMBER_BYTES)) {
      if (member.equals(self) || bytes > MOST_BYTES_IN_ALL) {
        continue;
      }
      List<?> found = (List<?>) redis.runScript(readText, keys.report(member), MOST_BYTES);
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
        Comparator.comparing((Member peer) -> peer.gone() ? peer.ageMillis : -1)
            .thenComparing(peer -> peer.report.id()));
    return peers;
  }

  private static Member member(NodeReport report, long millisToLive) {
    long age = Math.max(0, (report.stopped() ? LAST_REPORT_MILLIS : REPORT_MILLIS) - millisToLive);
    return new Member(report, age < SILENCE_MILLIS, age);
  }

  /** Merged as they arrive, so that many JVMs take little more memory than one. */
  private List<Endpoint> fetchEndpoints(List<NodeReport> nodes) {
    List<Endpoint> merged = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < nodes.size() && bytes <= MOST_BYTES_IN_ALL; i++) {
      List<?> found =
          (List<?>) redis.runScript(readText, keys.endpoints(nodes.get(i).member()), MOST_BYTES);
      if (!found.isEmpty()) {
        String json = (String) found.get(1);
        bytes += json.length();
        Endpoint[] listed = FleetJson.read(json, Endpoint[].class).orElse(new Endpoint[0]);
        Arrays.stream(listed).filter(endpoint -> !endpoint.name.isEmpty()).forEach(merged::add);
        merged = Endpoint.mergeByName(merged);
      }
    }
    return merged;
  }

  private List<String> newestFirst(String command, String key, int count, int bytesEach) {
    List<String> items = new ArrayList<>();
    List<?> found = (List<?>) redis.runScript(readLast, key, command, count, bytesEach);
    found.forEach(item -> items.add((String) item));
    Collections.reverse(items);
    return items;
  }
}
