package dev.weir.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Puts a loopback server at a distance. Requests pass at once, and each reply comes late by the
 * same time, however many are on their way. Replies can also be held back altogether.
 */
public final class DelayingProxy implements AutoCloseable {
  private final int target;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile long delayNanos;
  private volatile boolean holding;

  public DelayingProxy(int targetPort) {
    target = targetPort;
    try {
      listener = new ServerSocket(Ports.free(), 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(this::accept, () -> {});
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String address() {
    return "127.0.0.1:" + port();
  }

  public void delay(Duration roundTrip) {
    delayNanos = roundTrip.toNanos();
  }

  /** No reply gets through until {@link #release}. */
  public void hold() {
    holding = true;
  }

  public void release() {
    holding = false;
  }

  @Override
  public void close() {
    release();
    end(listener);
    sockets.forEach(this::end);
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      try {
        relay(client, new Socket(InetAddress.getLoopbackAddress(), target));
      } catch (IOException serverIsDown) {
        end(client);
      }
    }
  }

  private void relay(Socket client, Socket server) throws IOException {
    for (Socket socket : Set.of(client, server)) {
      sockets.add(socket);
      socket.setTcpNoDelay(true);
    }
    BlockingQueue<Chunk> replies = new LinkedBlockingQueue<>();
    inBackground(
        () -> client.getInputStream().transferTo(server.getOutputStream()), () -> end(server));
    inBackground(() -> collect(server, replies), () -> replies.add(Chunk.END));
    inBackground(() -> deliver(replies, client), () -> end(client));
  }

  private void collect(Socket server, BlockingQueue<Chunk> replies) throws IOException {
    byte[] buffer = new byte[16_384];
    for (int size; (size = server.getInputStream().read(buffer)) > 0; ) {
      replies.add(new Chunk(Arrays.copyOf(buffer, size), System.nanoTime() + delayNanos));
    }
  }

  private void deliver(BlockingQueue<Chunk> replies, Socket client)
      throws IOException, InterruptedException {
    for (Chunk chunk = replies.take(); !chunk.equals(Chunk.END); chunk = replies.take()) {
      TimeUnit.NANOSECONDS.sleep(chunk.due - System.nanoTime());
      Await.until(() -> !holding, () -> "The replies were never released");
      client.getOutputStream().write(chunk.bytes);
    }
  }

  private void end(AutoCloseable socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static void inBackground(Work work, Runnable atEnd) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException ended) {
                // One side has hung up, which is how every relay ends.
              } finally {
                atEnd.run();
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  private record Chunk(byte[] bytes, long due) {
    static final Chunk END = new Chunk(new byte[0], 0);
  }
}
