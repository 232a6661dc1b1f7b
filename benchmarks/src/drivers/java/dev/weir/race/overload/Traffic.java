package dev.weir.race.overload;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Sends each call when it is due, however slow the server is, and hangs up on one whose patience
 * has run out. It is one thread on connections that stay open, to leave the cores to the server.
 */
final class Traffic {
  private record Exchange(Call call, SelectionKey key, Reply reply) {}

  private final Selector selector = Selector.open();
  private final ByteBuffer buffer = ByteBuffer.allocate(16_384);
  private final Deque<SelectionKey> idle = new ArrayDeque<>();
  private final Queue<Exchange> byDeadline =
      new PriorityQueue<>(Comparator.comparingDouble(exchange -> exchange.call.deadline));
  private final InetSocketAddress server;
  private final long start = System.nanoTime();
  private int unanswered;

  Traffic(int port) throws IOException {
    server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  /** The seconds since the day began. */
  double now() {
    return (System.nanoTime() - start) / 1e9;
  }

  /** Returns once every call has its outcome. */
  void play(List<Call> calls) throws IOException {
    Queue<Call> planned = new ArrayDeque<>(calls);
    try (selector) {
      while (!planned.isEmpty() || unanswered > 0) {
        while (!planned.isEmpty() && planned.peek().due <= now()) {
          send(planned.remove());
        }
        abandonOverdue();
        double untilNext = planned.isEmpty() ? 1 : planned.peek().due - now();
        selector.select(this::advance, Math.max(1, Math.min(10, (long) (untilNext * 1e3))));
      }
      idle.forEach(this::close);
    }
  }

  private void send(Call call) throws IOException {
    call.sentLate = now() - call.due;
    SelectionKey key = idle.isEmpty() ? connect() : idle.pop();
    Exchange exchange = new Exchange(call, key, new Reply());
    key.attach(exchange);
    byDeadline.add(exchange);
    unanswered++;
    try {
      writeOnceConnected(exchange);
    } catch (IOException broken) {
      hangUp(key);
    }
  }

  private SelectionKey connect() throws IOException {
    SocketChannel channel = SocketChannel.open();
    channel.configureBlocking(false);
    channel.connect(server);
    return channel.register(selector, SelectionKey.OP_CONNECT);
  }

  private void writeOnceConnected(Exchange exchange) throws IOException {
    SocketChannel channel = (SocketChannel) exchange.key.channel();
    if (channel.finishConnect()) {
      Call call = exchange.call;
      String request =
          "GET "
              + call.page.path()
              + " HTTP/1.1\r\nHost: shop\r\nX-Forwarded-For: "
              + call.address
              + "\r\n\r\n";
      // So few bytes always fit in the socket's empty buffer.
      channel.write(ByteBuffer.wrap(request.getBytes(StandardCharsets.US_ASCII)));
      exchange.key.interestOps(SelectionKey.OP_READ);
    }
  }

  private void advance(SelectionKey key) {
    try {
      if (!(key.attachment() instanceof Exchange exchange)) {
        // The server has closed an idle connection.
        idle.remove(key);
        close(key);
      } else if (key.isConnectable()) {
        writeOnceConnected(exchange);
      } else {
        read(exchange);
      }
    } catch (IOException broken) {
      hangUp(key);
    }
  }

  private void read(Exchange exchange) throws IOException {
    SelectionKey key = exchange.key;
    if (((SocketChannel) key.channel()).read(buffer.clear()) < 0
        || now() > exchange.call.deadline) {
      hangUp(key);
      return;
    }
    exchange.reply.add(buffer.flip());
    if (exchange.reply.isWhole()) {
      exchange.call.status = exchange.reply.status();
      finish(key);
      if (exchange.reply.endsConnection()) {
        close(key);
      } else {
        idle.push(key);
      }
    }
  }

  private void abandonOverdue() {
    while (!byDeadline.isEmpty() && byDeadline.peek().call.deadline < now()) {
      Exchange exchange = byDeadline.remove();
      if (exchange.equals(exchange.key.attachment())) {
        hangUp(exchange.key);
      }
    }
  }

  private void hangUp(SelectionKey key) {
    finish(key);
    close(key);
  }

  private void finish(SelectionKey key) {
    Call call = ((Exchange) key.attach(null)).call;
    call.latency = now() - call.due;
    unanswered--;
  }

  private void close(SelectionKey key) {
    try {
      key.channel().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
