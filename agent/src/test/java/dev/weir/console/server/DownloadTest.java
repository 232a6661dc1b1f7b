package dev.weir.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.weir.base.TestBed;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DownloadTest {
  private static final String LAST_CHUNK = "\r\n0\r\n\r\n";

  private int ends;

  @Test
  void aWholeAnswerEndsWithTheLastChunk() throws IOException {
    assertThat(ask("GET / HTTP/1.1", out -> out.write("zoë"))).endsWith("zoë" + LAST_CHUNK);
  }

  @Test
  void anAnswerThatFailsHalfWayDoesNotLookWhole() throws IOException {
    Reply.Body failing =
        out -> {
          out.write("half");
          out.flush();
          throw new IOException("the log is down");
        };

    assertThat(ask("GET / HTTP/1.1", failing)).contains("half").doesNotEndWith(LAST_CHUNK);
  }

  @Test
  void aLongAnswerEarnsMoreTimeWithEachMegabyte() throws IOException {
    AtomicInteger extensions = new AtomicInteger();
    Download.of(
            out -> out.write("x".repeat(5 << 19)),
            extensions::incrementAndGet,
            () -> fail("nothing failed"))
        .writeTo(OutputStream.nullOutputStream());
    assertThat(extensions).hasValue(2);
  }

  @Test
  void anOldClientGetsNoChunksAndHeadGetsNoBody() throws IOException {
    assertThat(ask("GET / HTTP/1.0", out -> out.write("all"))).endsWith("\r\n\r\nall");
    assertThat(ask("HEAD / HTTP/1.1", out -> out.write("body"))).doesNotContain("body");
  }

  private String ask(String line, Reply.Body text) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(0, 1, loopback);
        Socket client = new Socket(loopback, server.getLocalPort())) {
      client.getOutputStream().write((line + "\r\nHost: a\r\n\r\n").getBytes(UTF_8));
      ends = 0;
      Reply reply = Reply.streamed("text/csv", text, () -> ends++);
      new ClientConnection(server.accept(), request -> reply, new TestBed().health.log).run();
      assertThat(ends).isOne();
      return new String(client.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
