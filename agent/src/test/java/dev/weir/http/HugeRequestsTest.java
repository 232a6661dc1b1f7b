package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.integration.servlet.Guarded;
import java.lang.management.ManagementFactory;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import javax.servlet.http.Cookie;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

/** What a request costs follows its size. The cost is the bytes allocated, which no load moves. */
class HugeRequestsTest {
  private static final int PIECES = 40_000;
  private static final int MOST_BYTES_FOR_A_PIECE = 700;
  private static final String RULES =
      """
      identity: {trusted-proxies: [127.0.0.0/8]}
      rules:
        - {uri: /**, by: [ip, 'query:q', 'cookie:c', 'header:X-Key'], limit: 0/h}
        - {id: by-query, uri: /**, by: 'query:q', limit: 0/h}
        - {id: by-cookie, uri: /**, by: 'cookie:c', limit: 0/h}
        - {id: by-header, uri: /**, by: 'header:X-Key', limit: 0/h}
      """;

  private final Guarded app = new Guarded(RULES);

  static Stream<Named<ObjIntConsumer<MockHttpServletRequest>>> shapes() {
    return Stream.of(
        query("%&"),
        query("%zz=1&"),
        query("q=%&"),
        query("%41+"),
        header("Accept", "a/b,"),
        header("Accept", ";  "),
        header("X-Forwarded-For", "127.0.0.2,"),
        header("X-Forwarded-For", "a;"),
        header("X-Key", "k"),
        path("/a/.."),
        path("//"),
        path("/a"),
        Named.of(
            "many header lines",
            (request, pieces) ->
                Stream.generate(() -> "127.0.0.2")
                    .limit(pieces)
                    .forEach(line -> request.addHeader("X-Forwarded-For", line))),
        Named.of(
            "many cookies",
            (request, pieces) ->
                request.setCookies(
                    Stream.generate(() -> new Cookie("a", "b"))
                        .limit(pieces)
                        .toArray(Cookie[]::new))));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void eachPieceCostsLittle(ObjIntConsumer<MockHttpServletRequest> shape) {
    bytesToReject(shape, 1);

    assertThat(bytesToReject(shape, PIECES) / PIECES).isLessThan(MOST_BYTES_FOR_A_PIECE);
    assertThat(app.health.degraded()).isFalse();
  }

  private long bytesToReject(ObjIntConsumer<MockHttpServletRequest> shape, int pieces) {
    var request = Guarded.request("GET", "/x");
    shape.accept(request, pieces);
    var response = new MockHttpServletResponse();
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    app.around(app.enterFilter(request, response), () -> {});
    long bytes = threads.getCurrentThreadAllocatedBytes() - before;
    assertThat(response.getStatus()).isEqualTo(429);
    return bytes;
  }

  private static Named<ObjIntConsumer<MockHttpServletRequest>> query(String piece) {
    return Named.of("query " + piece, (request, n) -> request.setQueryString(piece.repeat(n)));
  }

  private static Named<ObjIntConsumer<MockHttpServletRequest>> header(String name, String piece) {
    return Named.of(name + " " + piece, (request, n) -> request.addHeader(name, piece.repeat(n)));
  }

  private static Named<ObjIntConsumer<MockHttpServletRequest>> path(String piece) {
    return Named.of("path " + piece, (request, n) -> request.setServletPath(piece.repeat(n)));
  }
}
