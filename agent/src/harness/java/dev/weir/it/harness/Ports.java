package dev.weir.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/**
 * Hands out loopback ports that stay free until their server starts, and while it restarts.
 *
 * <p>They lie below the range from which systems serve outgoing connections and port 0. A JVM keeps
 * other test JVMs out of a block of them by listening on the block's first port until it exits, and
 * gives out no port twice.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int END = 32_700;
  private static final int BLOCK = 100;

  /** Kept so that they are never collected, which would close them. */
  private static final List<ServerSocket> claims = new ArrayList<>();

  private static int next = FIRST;

  private Ports() {}

  public static synchronized int free() {
    while (next < END) {
      int port = next++;
      try {
        if (port % BLOCK == 0) {
          claims.add(listen(port));
        } else {
          listen(port).close();
          return port;
        }
      } catch (BindException taken) {
        next = port % BLOCK == 0 ? port + BLOCK : next;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    throw new IllegalStateException("no port is left from " + FIRST + " to " + END);
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }
}
