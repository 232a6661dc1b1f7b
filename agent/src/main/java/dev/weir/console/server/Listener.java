package dev.weir.console.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.base.Log;
import dev.weir.base.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;

/** Accepts a bounded number of connections, and ends those that run out of time. */
public final class Listener implements AutoCloseable {
  private static final int MOST_CONNECTIONS = 32;
  private static final int SWEEP_MILLIS = 250;
  private static final long IDLE_SECONDS = 30;

  private final ServerSocket socket = new ServerSocket();
  private final Log log;

  /** Oldest first. */
  private final List<ClientConnection> connections = new ArrayList<>();

  /** Twice the connections, since one that was just ended may still hold its thread. */
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          2 * MOST_CONNECTIONS,
          IDLE_SECONDS,
          SECONDS,
          new SynchronousQueue<>(),
          work -> Threads.daemon("console-request", work));

  public Listener(Log log) throws IOException {
    this.log = log;
  }

  /** Returns the port. */
  public int bind(InetSocketAddress address) throws IOException {
    socket.bind(address);
    socket.setSoTimeout(SWEEP_MILLIS);
    return socket.getLocalPort();
  }

  /** Waits a short while for one connection, and starts to serve it. */
  public void accept(Function<Request, Reply> routes) throws IOException {
    try {
      ClientConnection connection = new ClientConnection(socket.accept(), routes, log);
      sweep();
      start(connection);
    } catch (SocketTimeoutException e) {
      sweep();
    }
  }

  private void sweep() {
    new ArrayList<>(connections).stream().filter(ClientConnection::over).forEach(this::drop);
  }

  private void start(ClientConnection connection) {
    if (connections.size() == MOST_CONNECTIONS) {
      // Drop the oldest unfinished request, or a few idle sockets would lock the operator out.
      connections.stream().filter(ClientConnection::reading).findFirst().ifPresent(this::drop);
    }
    if (connections.size() == MOST_CONNECTIONS) {
      connection.end();
      return;
    }
    connections.add(connection);
    try {
      threads.execute(connection);
    } catch (RejectedExecutionException e) {
      drop(connection);
    }
  }

  private void drop(ClientConnection connection) {
    connection.end();
    connections.remove(connection);
  }

  @Override
  public void close() throws IOException {
    connections.forEach(ClientConnection::end);
    threads.shutdown();
    socket.close();
  }
}
