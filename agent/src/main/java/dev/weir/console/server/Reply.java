package dev.weir.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;

/** An answer. Whatever it holds, a browser may not frame it, cache it or guess its type. */
public final class Reply {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private final int status;

  /** Makes the body, given the connection to the client. */
  private final Function<Download.Line, HttpEntity> body;

  private Runnable onEnd = () -> {};
  private final Map<String, String> headers = new LinkedHashMap<>();

  private Reply(int status, String type, byte[] body) {
    this(status, type, line -> new ByteArrayEntity(body, null));
  }

  private Reply(int status, String type, Function<Download.Line, HttpEntity> body) {
    this.status = status;
    this.body = body;
    headers.put("Content-Type", type + "; charset=utf-8");
    headers.put("Content-Security-Policy", POLICY);
    headers.put("X-Content-Type-Options", "nosniff");
    headers.put("Referrer-Policy", "no-referrer");
    headers.put("Cache-Control", "no-store");
  }

  static Reply of(String type, byte[] body) {
    return new Reply(200, type, body);
  }

  public static Reply text(String type, String body) {
    return of(type, body.getBytes(UTF_8));
  }

  /** {@code onEnd} runs once the text is sent, or never will be. */
  public static Reply streamed(String type, Download.Text text, Runnable onEnd) {
    Reply reply = new Reply(200, type, line -> new Download(text, line));
    reply.onEnd = onEnd;
    return reply;
  }

  public static Reply json(Object value) {
    return json(200, value);
  }

  public static Reply ok() {
    return json(Json.object("ok", true));
  }

  static Reply error(int status, String message) {
    return json(status, Json.object("error", message));
  }

  private static Reply json(int status, Object value) {
    return new Reply(status, "application/json", Json.write(value).getBytes(UTF_8));
  }

  public Reply with(String header, String value) {
    headers.put(header, value);
    return this;
  }

  void writeTo(ClassicHttpResponse response, Download.Line line) {
    response.setCode(status);
    headers.forEach(response::setHeader);
    response.setHeader("Connection", "close");
    response.setEntity(body.apply(line));
  }

  void end() {
    onEnd.run();
  }
}
