package dev.weir.rule.source;

import dev.weir.base.Words;

/** One place to look for the signed-in user. */
public final class UserSource {
  /** The kind of place. */
  public enum Kind {
    PRINCIPAL,
    SESSION,
    STATIC,
    HEADER,
    COOKIE,
    ATTRIBUTE
  }

  static final UserSource PRINCIPAL = new UserSource(Kind.PRINCIPAL, "");

  private final Kind kind;
  private final String name;

  private UserSource(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  public static UserSource parse(String text) {
    String[] halves = text.split(":", 2);
    String name = halves.length == 2 ? halves[1].trim() : "";
    for (Kind kind : Kind.values()) {
      if (kind.name().equalsIgnoreCase(halves[0].trim())
          && name.isEmpty() == (kind == Kind.PRINCIPAL)) {
        if (kind == Kind.STATIC && !name.matches("[^#\\s()]+#[^#\\s().][^#\\s()]*")) {
          throw new IllegalArgumentException(
              "static needs a class and a member; write it like"
                  + " static:com.acme.UserContext#current.id");
        }
        return new UserSource(kind, name);
      }
    }
    throw new IllegalArgumentException(
        "not a source of users; use principal, session:NAME.prop, static:pkg.Class#member.prop,"
            + " header:NAME, cookie:NAME or attribute:NAME.prop");
  }

  public Kind kind() {
    return kind;
  }

  /** What follows the colon, or the empty string. */
  public String name() {
    return name;
  }

  @Override
  public String toString() {
    return name.isEmpty() ? Words.of(kind) : Words.of(kind) + ":" + name;
  }
}
