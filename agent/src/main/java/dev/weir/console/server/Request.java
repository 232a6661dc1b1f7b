package dev.weir.console.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;

/** A request that has been read to its end, and decoded. */
public final class Request {
  private static final int MOST_BODY_BYTES = 64 * 1024;

  private final ClassicHttpRequest http;
  public final String path;
  private final Map<String, String> parameters = new LinkedHashMap<>();
  public final String body;

  Request(ClassicHttpRequest http) throws IOException {
    this.http = http;
    String[] target = Objects.toString(http.getPath(), "/").split("\\?", 2);
    this.path = decode(target[0].replace("+", "%2B"));
    for (String pair : target.length == 1 ? new String[0] : target[1].split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        parameters.put(decode(parts[0]), parts.length == 1 ? "" : decode(parts[1]));
      }
    }
    this.body = read(http.getEntity());
  }

  /** HEAD is answered as GET is. */
  String verb() {
    return http.getMethod().equals("HEAD") ? "GET" : http.getMethod();
  }

  public @Nullable String header(String name) {
    Header header = http.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  /** Refuses any other parameter, since a mistyped filter would silently select everything. */
  public void takes(String... names) {
    if (!Arrays.asList(names).containsAll(parameters.keySet())) {
      throw new Refusal(400, "unknown parameter; this route takes " + String.join(", ", names));
    }
  }

  public boolean hasParameters() {
    return !parameters.isEmpty();
  }

  public boolean has(String name) {
    return parameters.containsKey(name);
  }

  /** Null where it is absent or empty. */
  public @Nullable String parameter(String name) {
    String value = parameters.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  public String required(String name) {
    String value = parameter(name);
    if (value == null) {
      throw new Refusal(400, name + " is missing; add " + name + "= to the query");
    }
    return value;
  }

  public int number(String name, int fallback, int least, int most) {
    String text = parameter(name);
    if (text == null) {
      return fallback;
    }
    int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    if (number < least || number > most) {
      throw new Refusal(400, name + " must be a whole number from " + least + " to " + most);
    }
    return number;
  }

  private static String decode(String text) throws IOException {
    try {
      // HttpCore reads each byte as a character, and curl sends UTF-8 as it was typed.
      return URLDecoder.decode(new String(text.getBytes(ISO_8859_1), UTF_8), "UTF-8");
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, "a % needs two hex digits; write %25 for a percent sign");
    }
  }

  private static String read(@Nullable HttpEntity entity) throws IOException {
    if (entity == null) {
      return "";
    }
    if (entity.getContentLength() <= MOST_BODY_BYTES) {
      // Left open, since closing it would read the rest before the refusal is sent.
      InputStream in = entity.getContent();
      byte[] bytes = new byte[MOST_BODY_BYTES + 1];
      int size = 0;
      while (size < bytes.length) {
        int count = in.read(bytes, size, bytes.length - size);
        if (count < 0) {
          return new String(bytes, 0, size, UTF_8);
        }
        size += count;
      }
    }
    throw new Refusal(413, "the body is over the limit of 64 KB; make it smaller");
  }
}
