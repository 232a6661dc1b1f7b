package dev.weir.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;

/** An answer. Whatever it holds, a browser may not frame it, cache it or guess its type. */
public final class Reply {
  /** Writes the text of a streamed answer. */
  public interface Body {
    void writeTo(Writer out) throws IOException;
  }

  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private final int status;

  /** Makes the body, given the connection to the client. */
  private final Function<ClientConnection, HttpEntity> body;

  private Runnable onEnd = () -> {};
  private final Map<String, String> headers = new LinkedHashMap<>();

  private Reply(int status, String type, Function<ClientConnection, HttpEntity> body) {
    this.status = status;
    this.body = body;
    headers.put("Content-Type", type + "; charset=utf-8");
    headers.put("Content-Security-Policy", POLICY);
    headers.put("X-Content-Type-Options", "nosniff");
    headers.put("Referrer-Policy", "no-referrer");
    headers.put("Cache-Control", "no-store");
  }

  public static Reply of(String type, byte[] body) {
    return of(200, type, body);
  }

  private static Reply of(int status, String type, byte[] body) {
    return new Reply(status, type, connection -> new ByteArrayEntity(body, null));
  }

  /** {@code onEnd} runs when the body has been sent, or when the connection ends before that. */
  public static Reply streamed(String type, Body body, Runnable onEnd) {
    Reply reply =
        new Reply(200, type, connection -> Download.of(body, connection::extend, connection::end));
    reply.onEnd = onEnd;
    return reply;
  }

  public static Reply json(Object value) {
    return json(200, value);
  }

  static Reply error(int status, String message) {
    return json(status, Json.object("error", message));
  }

  private static Reply json(int status, Object value) {
    return of(status, "application/json", Json.write(value).getBytes(UTF_8));
  }

  public Reply with(String header, String value) {
    headers.put(header, value);
    return this;
  }

  void writeTo(ClassicHttpResponse response, ClientConnection connection) {
    response.setCode(status);
    headers.forEach(response::setHeader);
    response.setHeader("Connection", "close");
    response.setEntity(body.apply(connection));
  }

  void end() {
    onEnd.run();
  }
}
