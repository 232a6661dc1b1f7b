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
  private final List<Visit> visits = new ArrayList<>();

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
      Visit visit = new Visit(socket.accept(), routes, log);
      sweep();
      start(visit);
    } catch (SocketTimeoutException e) {
      sweep();
    }
  }

  private void sweep() {
    new ArrayList<>(visits).stream().filter(Visit::over).forEach(this::drop);
  }

  private void start(Visit visit) {
    if (visits.size() == MOST_CONNECTIONS) {
      // Drop the oldest unfinished request, or a few idle sockets would lock the operator out.
      visits.stream().filter(Visit::reading).findFirst().ifPresent(this::drop);
    }
    if (visits.size() == MOST_CONNECTIONS) {
      visit.end();
      return;
    }
    visits.add(visit);
    try {
      threads.execute(visit);
    } catch (RejectedExecutionException e) {
      drop(visit);
    }
  }

  private void drop(Visit visit) {
    visit.end();
    visits.remove(visit);
  }

  @Override
  public void close() throws IOException {
    visits.forEach(Visit::end);
    threads.shutdown();
    socket.close();
  }
}
