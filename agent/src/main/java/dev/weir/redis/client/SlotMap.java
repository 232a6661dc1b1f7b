package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.redis.link.LinkPool;
import dev.weir.rule.settings.RedisSettings;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisMovedDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Which master owns each hash slot. Outside a cluster there is one slot. */
final class SlotMap {
  private static final long KEEP_UNLISTED_NANOS = SECONDS.toNanos(30);
  private static final int PROBE_KEYS = 1_000;

  private final RedisSettings settings;
  private final AtomicReferenceArray<Master> owners;
  private final Map<String, Master> started = new ConcurrentHashMap<>();
  private final AtomicBoolean moved = new AtomicBoolean();
  private volatile List<Master> masters = Collections.emptyList();
  private volatile Sharding sharding;
  private volatile String whyUnknown;
  private volatile long keepUnlistedUntil = System.nanoTime();
  private volatile boolean closed;

  SlotMap(RedisSettings settings) {
    this.settings = settings;
    owners = new AtomicReferenceArray<>(isCluster() ? Protocol.CLUSTER_HASHSLOTS : 1);
    whyUnknown = "not yet connected to " + settings;
    // A URL may name a proxy. Until Sharding.behind has found out, assume that it does.
    sharding =
        settings.mode == RedisSettings.Mode.SINGLE
            ? Sharding.BY_KEY
            : isCluster() ? Sharding.BY_SLOT : Sharding.NONE;
  }

  Sharding sharding() {
    return sharding;
  }

  void found(Sharding behindTheAddress) {
    sharding = behindTheAddress;
  }

  boolean isCluster() {
    return settings.mode == RedisSettings.Mode.CLUSTER;
  }

  int slot(String key) {
    return isCluster() ? JedisClusterCRC16.getSlot(key) : 0;
  }

  Master owner(int slot) {
    Master owner = owners.get(slot);
    if (owner == null) {
      throw new StoreException(masters.isEmpty() ? whyUnknown : "no Redis serves slot " + slot);
    }
    return owner;
  }

  /** Empty until they have been found. */
  List<Master> masters() {
    return masters;
  }

  void notFound(String cause) {
    whyUnknown = cause;
  }

  /** Why some or all calls fail at once, if they do. */
  @Nullable String fault() {
    return masters.isEmpty()
        ? whyUnknown
        : masters.stream().map(Master::fault).filter(Objects::nonNull).findFirst().orElse(null);
  }

  /** Whether a slot has moved since this was last asked. */
  boolean takeMoved() {
    return moved.getAndSet(false);
  }

  /** Takes the address of each slot's owner, and disconnects from masters that own none. */
  void update(@Nullable String[] addresses) throws InterruptedException {
    Set<String> listed = new HashSet<>(Arrays.asList(addresses));
    listed.remove(null);
    for (int slot = 0; slot < addresses.length; slot++) {
      String address = addresses[slot];
      owners.set(slot, address == null ? null : master(address));
    }
    masters = listed.stream().sorted().map(this::master).collect(Collectors.toList());
    // After a redirection, keep unlisted masters: one may be importing its first slot.
    if (System.nanoTime() - keepUnlistedUntil >= 0) {
      stopAllBut(listed);
    }
  }

  /** Whether this is a cluster's redirection, though the settings name no cluster. */
  boolean isStray(Throwable error) {
    return error instanceof JedisRedirectionException && !isCluster();
  }

  Master follow(String from, JedisRedirectionException redirection) {
    keepUnlistedUntil = System.nanoTime() + KEEP_UNLISTED_NANOS;
    Master target =
        master(
            MasterFinder.address(
                redirection.getTargetNode().getHost(),
                redirection.getTargetNode().getPort(),
                from));
    if (redirection instanceof JedisMovedDataException) {
      owners.set(redirection.getSlot(), target);
      moved.set(true);
    }
    return target;
  }

  /** A key that never exists, in one of the master's own slots if it has enough of them. */
  String probeKey(Master master) {
    String key = settings.prefix + "probe";
    for (int n = 0; n < PROBE_KEYS && isCluster() && !master.equals(owners.get(slot(key))); n++) {
      key = settings.prefix + "probe" + n;
    }
    return key;
  }

  void close() throws InterruptedException {
    closed = true;
    stopAllBut(Collections.emptySet());
  }

  private Master master(String address) {
    if (closed) {
      throw new StoreException(LinkPool.STOPPED);
    }
    return started.computeIfAbsent(address, key -> new Master(key, settings, this).start());
  }

  private void stopAllBut(Set<String> kept) throws InterruptedException {
    for (Master master : new ArrayList<>(started.values())) {
      if (!kept.contains(master.address) && started.remove(master.address, master)) {
        master.stop();
      }
    }
  }
}
