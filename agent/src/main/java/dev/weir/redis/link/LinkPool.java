package dev.weir.redis.link;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.Closeable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Lends connections to background work, and keeps one for each address between uses. */
public final class LinkPool implements Closeable {
  public static final String STOPPED = "the connection to Redis has been shut down";

  /** A server or a firewall may have dropped a connection that lay idle for longer. */
  private static final long MAX_IDLE_NANOS = SECONDS.toNanos(15);

  private final Function<String, Link> opener;
  private final Map<String, Idle> idle = new ConcurrentHashMap<>();
  private volatile boolean closed;

  public LinkPool(Function<String, Link> opener) {
    this.opener = opener;
  }

  public <T> T use(String address, Function<Link, T> work) {
    if (closed) {
      throw new JedisConnectionException(STOPPED);
    }
    drop(MAX_IDLE_NANOS);
    Idle kept = idle.remove(address);
    Link link = kept == null ? opener.apply(address) : kept.link;
    try {
      return work.apply(link);
    } finally {
      if (link.isBroken() || idle.putIfAbsent(address, new Idle(link)) != null) {
        link.close();
      }
      if (closed) {
        close();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    drop(0);
  }

  private void drop(long minIdleNanos) {
    idle.forEach(
        (address, kept) -> {
          if (System.nanoTime() - kept.since >= minIdleNanos && idle.remove(address, kept)) {
            kept.link.close();
          }
        });
  }

  private static final class Idle {
    final Link link;
    final long since = System.nanoTime();

    Idle(Link link) {
      this.link = link;
    }
  }
}
