package dev.weir.integration.webflux;

import dev.weir.http.HttpRequest;
import dev.weir.http.RequestPath;
import dev.weir.http.RequestValues;
import dev.weir.reflect.NamedMethod;
import dev.weir.reflect.Property;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import java.io.UnsupportedEncodingException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A {@code ServerHttpRequest} as Weir reads it. */
final class FluxRequest implements HttpRequest {
  private static final List<String> CHANNEL = Arrays.asList("nativeRequest", "channel");
  private static final List<String> FORWARDED_PREFIX =
      Arrays.asList("nativeRequest", "forwardedPrefix");
  private static final List<String> CONTEXT_PATH = Arrays.asList("path", "contextPath");
  private static final NamedMethod READ = new NamedMethod("read", 0);

  final Visitor visitor;
  private final Object exchange;
  private final Object request;
  private final FluxHeaders headers;
  private final Map<String, List<String>> forwarding;

  private FluxRequest(
      Object exchange, Object request, Map<String, List<String>> forwarding, Visitor visitor) {
    this.exchange = exchange;
    this.request = request;
    this.headers = new FluxHeaders(request);
    this.forwarding = forwarding;
    this.visitor = visitor;
  }

  /**
   * The server's own request, under Spring's copies. Those may have taken their path and address
   * from headers that any client can send.
   *
   * @param forwarding the headers that Spring has removed from it
   */
  static FluxRequest original(Object exchange, Map<String, List<String>> forwarding) {
    Object request = requestOf(exchange);
    for (Object inner = copiedBy(request); inner != null; inner = copiedBy(request)) {
      request = inner;
    }
    return new FluxRequest(exchange, request, forwarding, new Visitor());
  }

  /** A request with no exchange yet. */
  static FluxRequest arriving(Object request) {
    return new FluxRequest(request, request, Collections.emptyMap(), new Visitor());
  }

  FluxRequest asChangedIn(Object later) {
    return new FluxRequest(later, requestOf(later), forwarding, visitor);
  }

  private static Object requestOf(Object exchange) {
    return Objects.requireNonNull(Property.read(exchange, "request"));
  }

  private static @Nullable Object copiedBy(Object request) {
    Object original = Property.read(request, "originalRequest");
    return original != null ? original : Property.read(request, "delegate");
  }

  /** Spring 5 has no constant for a verb that it does not know. */
  @Override
  public String verb() {
    Object known = Property.read(request, "method");
    return String.valueOf(known != null ? known : Property.read(request, "methodValue"))
        .toUpperCase(Locale.ROOT);
  }

  /** WebFlux routes by the segments as they were sent, so dots and encoded slashes stay in them. */
  @Override
  public String path() {
    String sent = sentPath();
    if (!hasOtherSpellings(sent)) {
      return RequestPath.normalize(sent);
    }
    StringJoiner path = new StringJoiner("/", "/", "");
    for (String segment : sent.split("/", -1)) {
      String value = decode(segment.split(";", 2)[0]).replace("/", "%2F");
      path.add(value.equals(".") || value.equals("..") ? value.replace(".", "%2E") : value);
    }
    return RequestPath.normalize(path.toString());
  }

  /** The path as other servers read it, such as a gateway's upstream. Null if it is the same. */
  @Nullable String resolvedPath() {
    String sent = sentPath();
    String resolved =
        hasOtherSpellings(sent) && sent.startsWith("/") ? RequestPath.ofTarget(sent) : null;
    return resolved == null || resolved.equals(path()) ? null : resolved;
  }

  boolean pathClimbs() {
    return decode(sentPath()).contains("/..");
  }

  private static boolean hasOtherSpellings(String path) {
    return path.indexOf('%') >= 0 || path.indexOf(';') >= 0 || path.contains("/.");
  }

  private static String decode(String segment) {
    try {
      return URLDecoder.decode(segment.replace("+", "%2B"), "UTF-8");
    } catch (UnsupportedEncodingException everyJvmHasIt) {
      throw new AssertionError(everyJvmHasIt);
    }
  }

  /** From 6.2 on, Spring puts Reactor Netty's {@code X-Forwarded-Prefix} before the path. */
  private String sentPath() {
    String path = Objects.toString(uri().getRawPath(), "");
    String prefix = Objects.toString(Property.follow(request, FORWARDED_PREFIX), "");
    boolean prefixed =
        !prefix.isEmpty()
            && path.startsWith(prefix)
            && prefix.equals(String.valueOf(Property.follow(request, CONTEXT_PATH)));
    return prefixed ? path.substring(prefix.length()) : path;
  }

  @Override
  public @Nullable String query() {
    return uri().getRawQuery();
  }

  /**
   * Reactor Netty can be told to believe any client's forwarding headers. Weir has its own list.
   */
  @Override
  public @Nullable String peer() {
    boolean forwarded = header("X-Forwarded-For") != null || header("Forwarded") != null;
    Object channel = forwarded ? channel() : null;
    Object peer = Property.read(channel != null ? channel : request, "remoteAddress");
    if (!(peer instanceof InetSocketAddress)) {
      return null;
    }
    InetAddress address = ((InetSocketAddress) peer).getAddress();
    return address != null ? address.getHostAddress() : ((InetSocketAddress) peer).getHostString();
  }

  @Override
  public @Nullable String header(String name) {
    List<String> removed = forwarding.get(name);
    return removed != null ? removed.get(0) : headers.first(name);
  }

  @Override
  public List<String> headerLines(String name) {
    List<String> removed = forwarding.get(name);
    return removed != null ? removed : headers.lines(name);
  }

  @Override
  public @Nullable String cookie(String name) {
    List<?> cookies = (List<?>) Property.entries(request, "cookies").get(name);
    return cookies == null ? null : (String) Property.read(cookies.get(0), "value");
  }

  @Override
  public @Nullable Object value(ValueSource source, Identity identity) {
    Object session = visitor.session;
    switch (source.kind) {
      case ATTRIBUTE:
        return attribute(exchange, source.name);
      case HOST:
        // As the app sees it. A URI has no host whose name holds an underscore.
        String host = uriOf(requestOf(exchange)).getHost();
        return host != null ? host : header("Host");
      case PRINCIPAL:
        return visitor.principal;
      case SESSION_ID:
        return session == null ? null : Property.read(session, "id");
      case SESSION_ATTRIBUTE:
        return session == null ? null : attribute(session, source.name);
      default:
        return null;
    }
  }

  private static @Nullable Object attribute(Object holder, String path) {
    return RequestValues.attribute(Property.entries(holder, "attributes")::get, path);
  }

  @Override
  public boolean hasRole(String role) {
    return visitor.hasRole(role);
  }

  @Override
  public boolean clientLeft() {
    Object channel = channel();
    return channel != null && Boolean.FALSE.equals(Property.read(channel, "active"));
  }

  /**
   * Asks Netty to read the connection's next request. Reactor Netty 1.2 forgets to if this one was
   * queued behind another and is answered at once, as a rejection is. The client would then hang.
   */
  void keepReading() {
    Object channel = channel();
    if (channel == null || !Property.isTrue(channel, "active")) {
      return;
    }
    boolean isHttp2Stream = Property.read(channel, "stream") != null;
    if (!isHttp2Stream) {
      READ.call(channel);
    }
  }

  /** Null on any server but Netty. */
  @Nullable Object eventLoop() {
    Object channel = channel();
    return channel == null ? null : Property.read(channel, "eventLoop");
  }

  private @Nullable Object channel() {
    return Property.follow(request, CHANNEL);
  }

  private URI uri() {
    return uriOf(request);
  }

  private static URI uriOf(Object request) {
    return (URI) Objects.requireNonNull(Property.read(request, "URI"));
  }
}
