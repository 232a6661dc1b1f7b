package dev.weir.console.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.base.Digests;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells who may do what, from an {@code Authorization} header. */
public final class Tokens {
  /** What a caller may do. */
  public enum Role {
    NONE,
    VIEWER,
    ADMIN
  }

  private static final Pattern BEARER = Pattern.compile("(?is)Bearer +(.+)");

  private final String admin;
  private final @Nullable String viewer;

  public Tokens(String admin, @Nullable String viewer) {
    this.admin = Digests.of(admin);
    this.viewer = viewer == null ? null : Digests.of(viewer);
  }

  /** Compares digests, so that the time taken does not even tell a token's length. */
  Role roleOf(@Nullable String authorization) {
    Matcher bearer = BEARER.matcher(authorization == null ? "" : authorization);
    if (!bearer.matches()) {
      return Role.NONE;
    }
    String offered = Digests.of(new String(bearer.group(1).getBytes(ISO_8859_1), UTF_8));
    boolean isAdmin = Digests.sameSecret(offered, admin);
    boolean isViewer = viewer != null && Digests.sameSecret(offered, viewer);
    return isAdmin ? Role.ADMIN : isViewer ? Role.VIEWER : Role.NONE;
  }
}
