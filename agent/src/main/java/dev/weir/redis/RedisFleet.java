package dev.weir.redis;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.redis.FleetReader.Peers;
import dev.weir.report.Change;
import dev.weir.report.Endpoint;
import dev.weir.report.Fleet;
import dev.weir.report.FleetJson;
import dev.weir.report.LocalNode;
import dev.weir.report.NodeReport;
import dev.weir.report.Step;
import dev.weir.report.Timeline;
import dev.weir.report.UnsavedChanges;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The JVMs that report to one Redis; or this one alone, while Redis is down. */
public final class RedisFleet implements Fleet {
  /** One view of the page asks several times. */
  private static final long REUSE_MILLIS = 1_000;

  private static final long HISTORY_MILLIS = TimeUnit.DAYS.toMillis(366);

  private final Redis redis;
  private final FleetKeys keys;
  private final FleetReader reader;
  private final @Nullable LocalNode node;
  private final Layer reading;
  private final UnsavedChanges unsaved;
  private final Clock clock;
  private Peers peers = new Peers();
  private @Nullable List<Endpoint> peerEndpoints;
  private long readAt = Long.MIN_VALUE / 2;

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
  public List<NodeReport> nodes() {
    return withThisJvm(peers().running);
  }

  @Override
  public List<Endpoint> endpoints() {
    List<Endpoint> all = new ArrayList<>(peerEndpoints());
    if (node != null) {
      all.addAll(node.endpoints());
    }
    return Endpoint.mergeByName(all);
  }

  @Override
  public List<Step> timeline() {
    Peers others = peers();
    List<NodeReport> all = withThisJvm(others.running);
    all.addAll(others.stopped);
    return Timeline.merge(all, clock.millis());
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
    if (reading.failing()) {
      peers();
    }
  }

  private List<NodeReport> withThisJvm(List<NodeReport> others) {
    List<NodeReport> all = new ArrayList<>(others);
    if (node != null) {
      all.add(0, node.report());
    }
    return all;
  }

  private synchronized Peers peers() {
    if (Math.abs(clock.millis() - readAt) >= REUSE_MILLIS) {
      try {
        peers = reader.peers(node == null ? "" : node.report().member());
        reading.recovered();
      } catch (StoreException e) {
        peers = new Peers();
        cannotRead(e);
      }
      peerEndpoints = null;
      readAt = clock.millis();
    }
    return peers;
  }

  private synchronized List<Endpoint> peerEndpoints() {
    List<NodeReport> running = peers().running;
    if (peerEndpoints == null) {
      try {
        peerEndpoints = reader.endpoints(running);
      } catch (StoreException e) {
        cannotRead(e);
        return Collections.emptyList();
      }
    }
    return peerEndpoints;
  }

  private void cannotRead(StoreException cause) {
    reading.failed("the console's figures leave out the other JVMs", cause);
  }
}
