package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.fleet.Fleet;
import dev.weir.fleet.LocalFleet;
import dev.weir.fleet.LocalNode;
import dev.weir.redis.FleetPublisher;
import dev.weir.redis.RedisFleet;
import dev.weir.redis.client.Redis;
import dev.weir.rule.Config;
import org.jspecify.annotations.Nullable;

/** This JVM's part in the fleet. With neither Redis nor a console, it starts no thread. */
final class Membership {
  private static final long SAMPLE_MILLIS = 1_000;

  private final Config config;
  private final @Nullable Redis redis;
  private final LocalNode node;
  private final Health health;

  /** Apart, since it may wait for Redis. */
  private final Housekeeping background;

  private @Nullable Reporting reporting;

  Membership(Config config, @Nullable Redis redis, LocalNode node, Health health) {
    this.config = config;
    this.redis = redis;
    this.node = node;
    this.health = health;
    this.background = new Housekeeping("fleet", health);
    if (redis != null) {
      FleetPublisher publisher =
          new FleetPublisher(redis, redis.settings.prefix, config.app, node, health);
      reporting = new Reporting(publisher, background);
    }
  }

  /** The fleet as this JVM's console sees it. Call once. */
  Fleet view() {
    if (redis == null) {
      background.every(SAMPLE_MILLIS, "timeline", node::sample);
      LocalFleet alone = new LocalFleet(node, config.dataDir, config.app, health);
      background.every(FleetPublisher.EVERY_MILLIS, "history writer", alone::retry);
      return alone;
    }
    RedisFleet fleet =
        new RedisFleet(redis, redis.settings.prefix, config.app, node, health, Clock.SYSTEM);
    background.every(FleetPublisher.EVERY_MILLIS, "fleet reader", fleet::retry);
    return fleet;
  }

  void close() {
    if (reporting != null) {
      reporting.close();
    }
    background.stop();
  }
}
