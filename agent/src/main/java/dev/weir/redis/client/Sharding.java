package dev.weir.redis.client;

import dev.weir.redis.link.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** How the keys are spread over servers, which decides the keys that one script call may name. */
public enum Sharding {
  /** One server has them all. */
  NONE,

  /** A Cluster, or a service that acts as one. It refuses a call that names two slots. */
  BY_SLOT,

  /**
   * A proxy such as twemproxy. It runs a script wherever its first key lives, and says nothing of
   * the others, so each counter has to be the first key of its own call.
   */
  BY_KEY;

  /** With two shards, the odds that all of them land on one are one in two billion. */
  private static final int TRIAL_KEYS = 32;

  private static final int TRIAL_KEY_MILLIS = 10_000;
  private static final String DELETE_ALL = "return redis.call('DEL', unpack(KEYS))";

  /**
   * Finds out how the server at one address is sharded, in one round trip: it writes some keys one
   * by one, and sees whether one script can delete them all. It cannot simply ask, as the least ACL
   * forbids such commands and a proxy may hang up on them.
   */
  static Sharding behind(Link link, String prefix) {
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < TRIAL_KEYS; i++) {
      String key =
          prefix + "probe{" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "}";
      keys.add(key);
      link.sendCommand(
          new CommandArguments(Command.SET).addObjects(key, "", "PX", TRIAL_KEY_MILLIS));
    }
    link.sendCommand(
        new CommandArguments(Command.EVAL).add(DELETE_ALL).add(TRIAL_KEYS).addObjects(keys));
    List<Object> replies = link.getMany(TRIAL_KEYS + 1);
    for (Object reply : replies) {
      if (reply instanceof JedisRedirectionException
          || (reply instanceof JedisDataException && Failures.concernsServer((Throwable) reply))) {
        throw (JedisDataException) reply;
      }
    }
    Object deleted = replies.get(TRIAL_KEYS);
    if (!(deleted instanceof JedisDataException)) {
      return Long.valueOf(TRIAL_KEYS).equals(deleted) ? NONE : BY_KEY;
    }
    JedisDataException error = (JedisDataException) deleted;
    if (Failures.spansSlots(error)) {
      return BY_SLOT;
    }
    // An ACL that forbids the trial keys is no sign of a proxy. Otherwise BY_KEY is always safe.
    return Failures.lacksPermission(error) ? NONE : BY_KEY;
  }
}
