package dev.weir.integration.servlet;

import dev.weir.http.HttpResponse;
import dev.weir.http.RejectionBody;
import dev.weir.reflect.Causes;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A response of any servlet API, as Weir reads and writes it.
 *
 * <p>A rejection never calls {@code sendError}, which would run the application's error page. Nor
 * does it commit the response: the container still has to see whether an unread request body lets
 * it keep the connection.
 */
public final class ResponseView implements HttpResponse {
  /** How Tomcat, Jetty and Spring say that the client has gone. */
  private static final Pattern CLIENT_GONE =
      Pattern.compile(".*\\.(ClientAbort|Eof|AsyncRequestNotUsable)Exception");

  private final Object response;

  public ResponseView(Object response) {
    this.response = response;
  }

  @Override
  public boolean committed() {
    return ServletApi.COMMITTED.holds(response);
  }

  @Override
  public int status() {
    Integer status = (Integer) ServletApi.STATUS.call(response);
    if (status == null) {
      throw new UnsupportedOperationException("a response's status takes Servlet 3.0 or later");
    }
    return status;
  }

  @Override
  public @Nullable String header(String name) {
    return ServletApi.RESPONSE_HEADER.text(response, name);
  }

  @Override
  public boolean hasHeader(String name) {
    return ServletApi.CONTAINS_HEADER.holds(response, name);
  }

  @Override
  @SuppressWarnings("unchecked") // The API says so.
  public Collection<String> headerNames() {
    Object names = ServletApi.RESPONSE_HEADER_NAMES.call(response);
    return names != null ? (Collection<String>) names : Collections.emptyList();
  }

  @Override
  public void setHeader(String name, String value) {
    ServletApi.SET_HEADER.call(response, name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    ServletApi.ADD_HEADER.call(response, name, value);
  }

  /** No other method drops a header on every container, so the rest are put back. */
  @Override
  public void reset(Set<String> dropped) {
    Map<String, List<?>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : headerNames()) {
      if (!dropped.contains(name)) {
        Object values = Objects.requireNonNull(ServletApi.RESPONSE_HEADERS.call(response, name));
        kept.put(name, new ArrayList<>((Collection<?>) values));
      }
    }
    ServletApi.RESET.call(response);
    kept.forEach(
        (name, values) -> {
          for (int i = 0; i < values.size(); i++) {
            // A container may keep a header through the reset, as Jetty does its session cookie.
            ServletApi put = i == 0 ? ServletApi.SET_HEADER : ServletApi.ADD_HEADER;
            put.call(response, name, values.get(i));
          }
        });
  }

  @Override
  public void begin(int status) {
    ServletApi.RESET_BUFFER.call(response);
    ServletApi.SET_STATUS.call(response, status);
  }

  @Override
  public void send(RejectionBody body) {
    ServletApi.SET_CONTENT_TYPE.call(response, body.contentType);
    try {
      Object output = output();
      if (output instanceof OutputStream) {
        byte[] bytes = body.bytes();
        correctLength(bytes.length);
        ((OutputStream) output).write(bytes);
      } else {
        // The writer's charset can no longer be changed, and ASCII reads the same in any of them.
        String text = body.inAscii();
        correctLength(
            text.getBytes(Objects.requireNonNull(ServletApi.RESPONSE_CHARSET.text(response)))
                .length);
        ((Writer) output).write(text);
      }
    } catch (IOException ignored) {
      // The client has gone, which is no reason to run its request.
    }
  }

  /** Once the answer has begun any IOException counts, as some containers throw a plain one. */
  @Override
  public boolean meansClientLeft(Throwable thrown) {
    boolean answering = committed();
    return Causes.include(
        thrown,
        cause ->
            cause instanceof IOException
                && (answering || CLIENT_GONE.matcher(cause.getClass().getName()).matches()));
  }

  /** Ends the response, so that a framework which goes on to write its own changes nothing. */
  public void seal() {
    try {
      ((Closeable) output()).close();
    } catch (IOException ignored) {
      // The client has gone.
    }
  }

  private Object output() {
    try {
      return Objects.requireNonNull(ServletApi.OUTPUT_STREAM.call(response));
    } catch (IllegalStateException filterTookTheWriter) {
      return Objects.requireNonNull(ServletApi.WRITER.call(response));
    }
  }

  private void correctLength(int length) {
    if (hasHeader("Content-Length")) {
      ServletApi.SET_CONTENT_LENGTH.call(response, length);
    }
  }
}
