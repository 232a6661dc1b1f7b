package dev.weir.redis;

import static java.util.stream.Collectors.toList;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.fleet.Change;
import dev.weir.fleet.Fleet;
import dev.weir.fleet.FleetJson;
import dev.weir.fleet.LocalNode;
import dev.weir.fleet.Member;
import dev.weir.fleet.Roster;
import dev.weir.fleet.UnsavedChanges;
import dev.weir.inventory.Endpoint;
import dev.weir.redis.client.Redis;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The JVMs that report to one Redis; or what they last said, while Redis is down. */
public final class RedisFleet implements Fleet {
  /** One view of the page asks several times. */
  private static final long REUSE_MILLIS = 1_000;

  private static final long KEEP_ENDPOINTS_MILLIS = 30_000;
  private static final long HISTORY_MILLIS = TimeUnit.DAYS.toMillis(366);

  private final Redis redis;
  private final FleetKeys keys;
  private final FleetReader reader;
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
    this.reader = new FleetReader(redis, keys);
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
    // Only the background waits for a Redis that is known to fail.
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
      return reader.history();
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
      List<Member> peers = reader.peers(node == null ? "" : node.member());
      last = new Reading(peers, OptionalLong.of(clock.millis()));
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
            reader.endpoints(
                last.peers.stream().filter(Member::live).map(Member::report).collect(toList()));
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
}
