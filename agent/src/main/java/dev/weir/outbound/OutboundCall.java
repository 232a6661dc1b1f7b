package dev.weir.outbound;

import dev.weir.engine.Call;
import dev.weir.http.QueryString;
import dev.weir.http.RequestPath;
import dev.weir.rule.pattern.Destination;
import dev.weir.rule.source.ValueSource;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An outgoing request as the engine reads it. A place under {@code concurrency} keeps this object,
 * so it lets go of the client's request once the check has read that.
 */
final class OutboundCall extends Call {
  /** Written directly, so that no Error can keep a place from being taken back. */
  volatile boolean over;

  /** Set while its check blocks a thread. */
  volatile @Nullable BooleanSupplier cancelled;

  /** Null once the rules have read it. */
  volatile @Nullable OutboundRequest request;

  /** Set while the rules read it. */
  @Nullable PartnerAnswer answer;

  private final String verb;
  private final Destination destination;
  private final String path;

  /** The headers and parameters that have been read, for a rule that asks again at the answer. */
  private final Map<ValueSource, @Nullable String> read = new HashMap<>();

  OutboundCall(OutboundRequest request, Destination destination) {
    this.request = request;
    this.destination = destination;
    this.verb = request.verb().toUpperCase(Locale.ROOT);
    this.path = decoded(request.rawPath());
  }

  private static String decoded(String rawPath) {
    String path = rawPath.startsWith("/") ? rawPath : "/" + rawPath;
    try {
      return RequestPath.ofTarget(path);
    } catch (IllegalArgumentException badEscape) {
      // The client sends it all the same, so it must still match.
      return RequestPath.normalize(path);
    }
  }

  /** The host, with its port if that is unusual. It is all that is ever shown of the URL. */
  String partner() {
    return destination.authority();
  }

  @Override
  public Destination destination() {
    return destination;
  }

  @Override
  public String verb() {
    return verb;
  }

  @Override
  public String path() {
    return path;
  }

  /** Many partners take a token in the path, so no record has it. */
  @Override
  public String recordedPath() {
    return partner();
  }

  /** Its request may be gone by the time that the store refuses it. */
  @Override
  public String traceId() {
    return "";
  }

  @Override
  public String endpoint() {
    return "outbound";
  }

  @Override
  public @Nullable String address() {
    return null;
  }

  @Override
  public @Nullable String value(ValueSource source) {
    switch (source.kind) {
      case HOST:
        return destination.host;
      case HEADER:
      case QUERY:
        OutboundRequest unsent = request;
        if (unsent != null && !read.containsKey(source)) {
          read.put(source, valueIn(unsent, source));
        }
        return read.get(source);
      case RESPONSE_HEADER:
        return answer == null ? null : answer.header(source.name);
      default:
        return null;
    }
  }

  private static @Nullable String valueIn(OutboundRequest unsent, ValueSource source) {
    return source.kind == ValueSource.Kind.HEADER
        ? unsent.header(source.name)
        : QueryString.value(unsent.rawQuery(), source.name, StandardCharsets.UTF_8);
  }

  @Override
  public boolean isOver() {
    BooleanSupplier asked = cancelled;
    return over || (asked != null && asked.getAsBoolean());
  }
}
