package dev.weir.http;

import dev.weir.engine.Decision;
import dev.weir.integration.servlet.ServletApi;
import dev.weir.rule.settings.ResponseSpec;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.charset.Charset;
import java.util.Objects;

/**
 * Answers a rejected request.
 *
 * <p>It keeps the filters' headers, and never calls {@code sendError}, which would run the
 * application's error page. Nor does it commit the response: the container still has to see whether
 * an unread request body lets it keep the connection.
 */
public final class Rejection {
  private static final int UNAVAILABLE = 503;

  private Rejection() {}

  /** If this throws, the response is fit for the application to answer, unless it is committed. */
  static void send(Decision decision, Object request, Object response) {
    int status = decision.unavailable() ? UNAVAILABLE : decision.rule().response().status();
    try {
      send(decision, status, request, response);
    } catch (Throwable failure) {
      FailedRejection.takeBack(status, decision.rule().response(), response);
      throw failure;
    }
  }

  private static void send(Decision decision, int status, Object request, Object response) {
    if (ServletApi.COMMITTED.holds(response)) {
      return;
    }
    ResponseSpec spec = decision.rule().response();
    RejectionBody body = new RejectionBody(decision, ServletApi.HEADER.text(request, "Accept"));
    BodyHeaders.clear(response);
    ServletApi.RESET_BUFFER.call(response);
    ServletApi.SET_STATUS.call(response, status);
    if (!decision.unavailable()) {
      RateHeaders.set(decision, response);
    }
    ServletApi.SET_HEADER.call(
        response, RateHeaders.RETRY_AFTER, Long.toString(decision.retryAfterSeconds()));
    ServletApi.SET_HEADER.call(response, "Cache-Control", "no-store");
    Cors.share(spec, request, response);
    spec.headers().forEach((name, value) -> ServletApi.SET_HEADER.call(response, name, value));
    ServletApi.SET_CONTENT_TYPE.call(response, body.contentType);
    try {
      write(body, response);
    } catch (IOException ignored) {
      // The client has gone, which is no reason to run its request.
    }
  }

  /** Ends the response, so that a framework which goes on to write its own changes nothing. */
  public static void seal(Object response) {
    Object output;
    try {
      output = ServletApi.OUTPUT_STREAM.call(response);
    } catch (IllegalStateException filterTookTheWriter) {
      output = ServletApi.WRITER.call(response);
    }
    try {
      ((Closeable) Objects.requireNonNull(output)).close();
    } catch (IOException ignored) {
      // The client has gone.
    }
  }

  private static void write(RejectionBody body, Object response) throws IOException {
    OutputStream stream;
    try {
      stream = (OutputStream) Objects.requireNonNull(ServletApi.OUTPUT_STREAM.call(response));
    } catch (IllegalStateException filterTookTheWriter) {
      writeAsText(body, response);
      return;
    }
    byte[] bytes = body.text.getBytes(body.charset);
    correctLength(response, bytes.length);
    stream.write(bytes);
  }

  /** The writer's charset can no longer be changed, and ASCII reads the same in any of them. */
  private static void writeAsText(RejectionBody body, Object response) throws IOException {
    Charset fixed =
        Charset.forName(Objects.requireNonNull(ServletApi.RESPONSE_CHARSET.text(response)));
    String text = body.format.toAscii(body.text);
    correctLength(response, text.getBytes(fixed).length);
    ((Writer) Objects.requireNonNull(ServletApi.WRITER.call(response))).write(text);
  }

  private static void correctLength(Object response, int length) {
    if (ServletApi.CONTAINS_HEADER.holds(response, "Content-Length")) {
      ServletApi.SET_CONTENT_LENGTH.call(response, length);
    }
  }
}
