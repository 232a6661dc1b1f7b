package dev.weir.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real twemproxy, which spreads keys over two real servers and knows nothing of hash tags. */
public final class Twemproxy implements AutoCloseable {
  /** Debian keeps it off a user's PATH. */
  private static final Path DEBIAN = Path.of("/usr/sbin/nutcracker");

  private static final String CONFIG =
      """
      pool:
        listen: 127.0.0.1:%d
        redis: true
        hash: murmur
        distribution: ketama
        servers:
          - %s:1 first
          - %s:1 second
      """;

  private final List<RedisServer> shards = List.of(RedisServer.start(), RedisServer.start());
  private final int port = Ports.free();
  private final Path config;
  private final Process process;

  public Twemproxy() {
    try {
      config = Files.createTempFile("weir-twemproxy", ".yml");
      Files.writeString(
          config, CONFIG.formatted(port, shards.get(0).address(), shards.get(1).address()));
      String binary = Files.isExecutable(DEBIAN) ? DEBIAN.toString() : "nutcracker";
      process =
          new ProcessBuilder(binary, "-c", "" + config, "-a", "127.0.0.1", "-s", "" + Ports.free())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Await.until(
        () -> Commands.output(List.of("redis-cli", "-p", "" + port, "PING")).equals("PONG"),
        () -> "twemproxy did not start on " + config);
  }

  public int port() {
    return port;
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  public List<RedisServer> shards() {
    return shards;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    config.toFile().delete();
    shards.forEach(RedisServer::close);
  }
}
