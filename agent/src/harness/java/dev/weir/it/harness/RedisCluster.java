package dev.weir.it.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Real masters with equal shares of the slots. The others serve on when one is down. */
public final class RedisCluster implements AutoCloseable {
  private static final int SLOTS = 16_384;

  private final List<Integer> busPorts;
  private final List<RedisServer> masters;
  private final List<RedisServer> replicas = new ArrayList<>();
  private final int[] owners;

  private RedisCluster(int size, String... options) {
    busPorts = Stream.generate(Ports::free).limit(size).toList();
    masters = busPorts.stream().map(busPort -> node(busPort, options)).toList();
    owners = IntStream.range(0, SLOTS).map(slot -> slot * size / SLOTS).toArray();
  }

  /** Three masters. */
  public static RedisCluster start() {
    return of(3);
  }

  /** Each master gets these options, as on the command line. */
  public static RedisCluster of(int size, String... options) {
    RedisCluster cluster = new RedisCluster(size, options);
    cluster.join();
    return cluster;
  }

  /** Gives the first master a replica, and waits until that has caught up. */
  public RedisServer addReplica() {
    RedisServer master = masters.get(0);
    RedisServer replica = node(Ports.free());
    replicas.add(replica);
    master.cli("CONFIG", "SET", "repl-diskless-sync-delay", "0", "repl-ping-replica-period", "1");
    replica.cli("CLUSTER", "MEET", "127.0.0.1", "" + master.port(), "" + busPorts.get(0));
    String id = master.cli("CLUSTER", "MYID");
    Await.until(() -> replica.cli("CLUSTER", "REPLICATE", id).equals("OK"), () -> "They never met");
    awaitListed(replica.port());
    return replica;
  }

  /** Has clients sent to this port in place of the master's own. */
  public void announce(RedisServer master, int port) {
    master.cli("CONFIG", "SET", "cluster-announce-port", "" + port);
    awaitListed(port);
  }

  public List<RedisServer> masters() {
    return masters;
  }

  public List<String> addresses() {
    return masters.stream().map(RedisServer::address).toList();
  }

  /** Runs a command on whichever master has its key. */
  public String cli(String... words) {
    return masters
        .get(0)
        .cli(Stream.concat(Stream.of("-c"), Stream.of(words)).toArray(String[]::new));
  }

  public long scriptCalls() {
    return masters.stream().mapToLong(RedisServer::scriptCalls).sum();
  }

  public RedisServer owner(String key) {
    return masters.get(owners[slot(key)]);
  }

  /** Moves the key's slot to the next master. {@code midway} runs while that slot answers ASK. */
  public void migrate(String key, Runnable midway) {
    int number = slot(key);
    String slot = "" + number;
    RedisServer from = masters.get(owners[number]);
    owners[number] = (owners[number] + 1) % masters.size();
    RedisServer to = masters.get(owners[number]);
    String toId = to.cli("CLUSTER", "MYID");
    to.cli("CLUSTER", "SETSLOT", slot, "IMPORTING", from.cli("CLUSTER", "MYID"));
    from.cli("CLUSTER", "SETSLOT", slot, "MIGRATING", toId);
    for (String each : from.cli("CLUSTER", "GETKEYSINSLOT", slot, "1000").lines().toList()) {
      from.cli("MIGRATE", "127.0.0.1", "" + to.port(), each, "0", "5000");
    }
    midway.run();
    Stream.concat(Stream.of(to), masters.stream())
        .forEach(master -> master.cli("CLUSTER", "SETSLOT", slot, "NODE", toId));
  }

  @Override
  public void close() {
    masters.forEach(RedisServer::close);
    replicas.forEach(RedisServer::close);
  }

  private int slot(String key) {
    return Integer.parseInt(masters.get(0).cli("CLUSTER", "KEYSLOT", key));
  }

  private static RedisServer node(int busPort, String... options) {
    String own =
        "--cluster-enabled yes --cluster-require-full-coverage no --cluster-port " + busPort;
    return RedisServer.start(
        Stream.concat(Stream.of(own.split(" ")), Stream.of(options)).toArray(String[]::new));
  }

  private void awaitListed(int port) {
    for (RedisServer master : masters) {
      Await.until(
          () -> master.cli("CLUSTER", "SLOTS").lines().anyMatch(("" + port)::equals),
          () -> master.cli("CLUSTER", "NODES"));
    }
  }

  private void join() {
    for (int i = 0; i < masters.size(); i++) {
      RedisServer master = masters.get(i);
      master.cli("CLUSTER", "SET-CONFIG-EPOCH", "" + (i + 1));
      master.cli("CLUSTER", "ADDSLOTSRANGE", "" + firstSlot(i), "" + (firstSlot(i + 1) - 1));
      for (int j = 0; j < i; j++) {
        master.cli(
            "CLUSTER", "MEET", "127.0.0.1", "" + masters.get(j).port(), "" + busPorts.get(j));
      }
    }
    for (RedisServer master : masters) {
      Await.until(
          () -> master.cli("CLUSTER", "INFO").matches("(?s).*state:ok.*slots_ok:" + SLOTS + ".*"),
          () -> master.cli("CLUSTER", "INFO"));
    }
  }

  private int firstSlot(int master) {
    return (master * SLOTS + masters.size() - 1) / masters.size();
  }
}
