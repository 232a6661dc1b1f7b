package dev.weir.soak;

import dev.weir.it.harness.Await;
import dev.weir.it.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A Redis that is killed and started again, with its data and without by turns. */
final class RestartingRedis implements AutoCloseable {
  private static final Duration DOWN = Duration.ofSeconds(1);

  /** A moment within each restart that lost the data. */
  final List<Span> dataLosses = new ArrayList<>();

  int restarts;

  private final Path data;
  private final RedisServer server;

  RestartingRedis(Path data) throws IOException {
    this.data = Files.createDirectory(data);
    // Redis appends before it replies, so a killed process loses nothing, even with no fsync.
    server = RedisServer.start("--dir", "" + data, "--appendonly", "yes", "--appendfsync", "no");
  }

  String url() {
    return server.url();
  }

  /** Returns once every JVM counts again, and notes each one's outage. */
  void restart(List<Node> nodes) throws IOException, InterruptedException {
    long killed = System.currentTimeMillis();
    List<Node> waiting = new ArrayList<>(nodes);
    try {
      server.kill();
      Thread.sleep(DOWN.toMillis());
      if (++restarts % 2 == 0) {
        Files.move(data, Path.of(data + "-lost-" + restarts));
        Files.createDirectory(data);
        dataLosses.add(Span.at(System.currentTimeMillis()));
      }
      server.restart();
      long back = System.currentTimeMillis();
      Await.until(
          () -> {
            waiting.removeIf(node -> recovered(node, killed, back));
            return waiting.isEmpty();
          },
          () -> waiting.get(0).name + " does not count again after a restart of Redis");
    } finally {
      waiting.forEach(node -> node.outages.add(Span.since(killed)));
    }
  }

  private static boolean recovered(Node node, long killed, long back) {
    boolean counts = node.counts();
    if (counts) {
      node.outages.add(Span.since(killed));
      node.recoveries.add(Span.since(back));
    }
    return counts;
  }

  @Override
  public void close() {
    server.close();
  }
}
