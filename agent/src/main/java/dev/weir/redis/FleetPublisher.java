package dev.weir.redis;

import static dev.weir.redis.FleetKeys.LAST_REPORT_MILLIS;
import static dev.weir.redis.FleetKeys.MOST_BYTES;
import static dev.weir.redis.FleetKeys.MOST_NODES;
import static dev.weir.redis.FleetKeys.REPORT_MILLIS;
import static dev.weir.redis.FleetKeys.SILENCE_MILLIS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.base.Digests;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.fleet.FleetJson;
import dev.weir.fleet.LocalNode;
import dev.weir.fleet.NodeReport;
import dev.weir.redis.client.Redis;
import dev.weir.store.StoreException;
import redis.clients.jedis.params.SetParams;

/** Leaves this JVM's report in Redis, for every console of the app. For one background thread. */
public final class FleetPublisher {
  public static final long EVERY_MILLIS = 2_000;

  /** A longer list of endpoints is sent less often, so that it costs about this much each time. */
  private static final int ENDPOINT_BYTES_PER_TURN = 32 << 10;

  private final Redis redis;
  private final FleetKeys keys;
  private final LocalNode node;
  private final Layer layer;
  private final Layer connection;
  private String endpointsSent = "";
  private int turnsToSkip;

  public FleetPublisher(Redis redis, String prefix, String app, LocalNode node, Health health) {
    this.redis = redis;
    this.keys = new FleetKeys(prefix, app);
    this.node = node;
    this.layer = health.layer("fleet report");
    this.connection = health.layer("redis");
  }

  /** Call every {@link #EVERY_MILLIS}. */
  public void publish() {
    try {
      NodeReport report = node.report();
      String member = report.member();
      put(
          keys.report(member),
          FleetJson.write(report),
          report.stopped() ? LAST_REPORT_MILLIS : REPORT_MILLIS);
      redis.control(
          client -> {
            client.zadd(keys.members(), (double) report.seen(), member);
            client.pexpire(keys.members(), REPORT_MILLIS);
            return client.zremrangeByRank(keys.members(), 0, -MOST_NODES - 1L);
          });
      if (!report.stopped()) {
        publishEndpoints(keys.endpoints(member));
      }
      layer.recovered();
    } catch (StoreException e) {
      // If Redis is down, its own alarm has said so.
      if (!cutOff()) {
        layer.failed("other consoles may not see this JVM; limits are not affected", e);
      }
    }
  }

  /** Says that this JVM has stopped, with its last figures. */
  public void leave() {
    node.stop();
    publish();
  }

  /** Removes this JVM's report. */
  public void withdraw() {
    redis.control(client -> client.del(keys.report(node.member())));
  }

  /** Whether Redis is known to be failing. */
  public boolean cutOff() {
    return connection.failing();
  }

  private void publishEndpoints(String key) {
    boolean held = redis.control(client -> client.pexpire(key, SILENCE_MILLIS)) == 1;
    if (held && turnsToSkip-- > 0) {
      return;
    }
    String json = FleetJson.write(node.endpoints());
    String digest = Digests.of(json);
    if (!held || !digest.equals(endpointsSent)) {
      put(key, json, SILENCE_MILLIS);
      endpointsSent = digest;
    }
    turnsToSkip = json.length() / ENDPOINT_BYTES_PER_TURN;
  }

  private void put(String key, String json, long millis) {
    if (json.getBytes(UTF_8).length > MOST_BYTES) {
      throw new StoreException(key + " would be over its limit of 2 MB");
    }
    redis.control(client -> client.set(key, json, SetParams.setParams().px(millis)));
  }
}
