package dev.weir.redis;

import dev.weir.it.harness.Certificate;
import dev.weir.it.harness.DelayingProxy;
import dev.weir.it.harness.Ports;
import dev.weir.it.harness.RedisCluster;
import dev.weir.it.harness.RedisServer;
import dev.weir.it.harness.Twemproxy;
import dev.weir.rule.settings.RedisSettings.Mode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Real servers in one of the shapes that people run, with every master behind a delaying proxy. */
final class Deployment implements AutoCloseable {
  enum Shape {
    SINGLE,
    SENTINEL,
    ONE_SHARD_BY_URL,
    CLUSTER_OF_ONE,
    CLUSTER_OF_THREE,
    CLIENT_CERTIFICATES,
    TWEMPROXY
  }

  final List<RedisServer> masters = new ArrayList<>();
  final List<DelayingProxy> proxies = new ArrayList<>();
  final TestSettings settings;
  private final List<Runnable> stops = new ArrayList<>();

  Deployment(Shape shape, Path folder) {
    settings =
        switch (shape) {
          case SINGLE -> Connected.to(inFrontOf(master(RedisServer.start()).port()).address());
          case SENTINEL -> sentinel();
          case ONE_SHARD_BY_URL -> cluster(1, Mode.SINGLE);
          case CLUSTER_OF_ONE -> cluster(1, Mode.CLUSTER);
          case CLUSTER_OF_THREE -> cluster(3, Mode.CLUSTER);
          case CLIENT_CERTIFICATES -> secure(folder);
          case TWEMPROXY -> twemproxy();
        };
  }

  /** How many keys match, on all the masters together. */
  long count(String pattern) {
    return masters.stream().mapToLong(master -> master.cli("KEYS", pattern).lines().count()).sum();
  }

  long scriptCalls() {
    return masters.stream().mapToLong(RedisServer::scriptCalls).sum();
  }

  @Override
  public void close() {
    stops.forEach(Runnable::run);
  }

  private TestSettings sentinel() {
    DelayingProxy proxy = inFrontOf(master(RedisServer.start()).port());
    RedisServer sentinel = RedisServer.start("--sentinel");
    stops.add(sentinel::close);
    sentinel.cli("SENTINEL", "MONITOR", "main", "127.0.0.1", "" + proxy.port(), "1");
    return Connected.to(Mode.SENTINEL, List.of(sentinel.address())).master("main");
  }

  private TestSettings cluster(int size, Mode mode) {
    RedisCluster cluster = RedisCluster.of(size);
    stops.add(cluster::close);
    masters.addAll(cluster.masters());
    masters.forEach(master -> cluster.announce(master, inFrontOf(master.port()).port()));
    return Connected.to(mode, List.of(proxies.get(0).address()));
  }

  private TestSettings secure(Path folder) {
    Certificate server = Certificate.create(folder, "server");
    Certificate client = Certificate.create(folder, "client");
    int port = Ports.free();
    master(server.serveOnly(client.file(), port));
    return Connected.to(inFrontOf(port).address())
        .tls(true)
        .caFile(server.file())
        .certFile(client.file())
        .keyFile(client.key());
  }

  private TestSettings twemproxy() {
    Twemproxy twemproxy = new Twemproxy();
    stops.add(twemproxy::close);
    masters.addAll(twemproxy.shards());
    return Connected.to(inFrontOf(twemproxy.port()).address());
  }

  private RedisServer master(RedisServer server) {
    masters.add(server);
    stops.add(server::close);
    return server;
  }

  private DelayingProxy inFrontOf(int port) {
    DelayingProxy proxy = new DelayingProxy(port);
    proxies.add(proxy);
    stops.add(proxy::close);
    return proxy;
  }
}
