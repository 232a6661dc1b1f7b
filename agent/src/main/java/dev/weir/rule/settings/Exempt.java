package dev.weir.rule.settings;

import dev.weir.net.Network;
import dev.weir.net.Networks;
import dev.weir.rule.pattern.UriPattern;
import dev.weir.rule.source.KeyPart;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The callers and paths that no rule limits. */
public final class Exempt {
  public static final Exempt NONE =
      new Exempt(
          Collections.emptyList(),
          Collections.emptyList(),
          Collections.emptyList(),
          Collections.emptyMap());

  private final Networks ips;
  private final List<UriPattern> uris;
  private final Set<String> users;
  private final Map<KeyPart, String> headers = new LinkedHashMap<>();
  private final boolean empty;

  /** {@code headers} maps a header's name to its secret value. */
  public Exempt(
      List<Network> ips, List<UriPattern> uris, List<String> users, Map<String, String> headers) {
    this.ips = Networks.of(ips);
    this.uris = uris;
    this.users = new LinkedHashSet<>(users);
    headers.forEach((name, secret) -> this.headers.put(KeyPart.header(name), secret));
    this.empty = ips.isEmpty() && uris.isEmpty() && users.isEmpty() && headers.isEmpty();
  }

  public Networks ips() {
    return ips;
  }

  public List<UriPattern> uris() {
    return uris;
  }

  public Set<String> users() {
    return users;
  }

  /** Each header with its value, which must never be shown. */
  public Map<KeyPart, String> headers() {
    return headers;
  }

  public boolean isEmpty() {
    return empty;
  }
}
