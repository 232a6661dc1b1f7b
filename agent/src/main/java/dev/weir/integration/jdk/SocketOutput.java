package dev.weir.integration.jdk;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Stands between an exchange and its socket, where the app cannot see it. It hears of a client that
 * has left, and it leads from the server's exchange to Weir's with no table and no lock.
 */
final class SocketOutput extends OutputStream {
  private final OutputStream socket;
  private final JdkExchange request;

  private SocketOutput(OutputStream socket, JdkExchange request) {
    this.socket = socket;
    this.request = request;
  }

  static void watch(Object exchange, JdkExchange request) {
    OutputStream socket = (OutputStream) Internal.SOCKET_OUTPUT.of(exchange);
    Internal.SOCKET_OUTPUT.set(exchange, new SocketOutput(socket, request));
  }

  /** Null if it has not passed the entry. */
  static @Nullable JdkExchange requestOf(Object exchange) {
    Object output = Internal.SOCKET_OUTPUT.of(exchange);
    return output instanceof SocketOutput ? ((SocketOutput) output).request : null;
  }

  @Override
  public void write(int one) throws IOException {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    request.answerGoesOut(length);
    try {
      socket.write(bytes, offset, length);
    } catch (IOException clientLeft) {
      request.breakOff();
      throw clientLeft;
    }
  }

  @Override
  public void flush() throws IOException {
    try {
      socket.flush();
    } catch (IOException clientLeft) {
      request.breakOff();
      throw clientLeft;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
