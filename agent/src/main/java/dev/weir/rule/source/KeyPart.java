package dev.weir.rule.source;

import dev.weir.base.Words;
import java.util.Locale;

/** One part of a rule's {@code by}. */
public final class KeyPart {
  /** Where the part's value comes from. */
  public enum Kind {
    IP,
    USER,
    ROUTE,
    GLOBAL,
    SESSION,
    HEADER,
    COOKIE,
    QUERY,
    PARAM,
    ATTRIBUTE,
    ARG
  }

  public static final KeyPart IP = new KeyPart(Kind.IP, "");
  public static final KeyPart USER = new KeyPart(Kind.USER, "");
  public static final KeyPart ROUTE = new KeyPart(Kind.ROUTE, "");

  private final Kind kind;
  private final String name;

  private KeyPart(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  public static KeyPart header(String name) {
    return parse("header:" + name);
  }

  public static KeyPart parse(String text) {
    String[] halves = text.split(":", 2);
    String name = halves.length == 2 ? halves[1].trim() : "";
    for (Kind kind : Kind.values()) {
      if (kind.name().equalsIgnoreCase(halves[0].trim())) {
        return of(kind, name);
      }
    }
    throw new IllegalArgumentException(
        "not a key; use ip, user, route, global, session, header:NAME, cookie:NAME, query:NAME,"
            + " param:NAME, attribute:NAME or arg:N");
  }

  private static KeyPart of(Kind kind, String name) {
    String word = Words.of(kind);
    boolean takesName = kind.compareTo(Kind.HEADER) >= 0;
    if (kind == Kind.ARG && !name.matches("[0-9]{1,3}(\\.[^.\\s()]+){0,16}")) {
      throw new IllegalArgumentException(
          "arg needs a position, counted from 0; write arg:0, or arg:0.id for a property");
    }
    if (takesName && name.isEmpty()) {
      throw new IllegalArgumentException(word + " needs a name; write " + word + ":NAME");
    }
    if (!takesName && !name.isEmpty()) {
      throw new IllegalArgumentException(word + " takes no name; write just " + word);
    }
    if ((kind == Kind.HEADER || kind == Kind.COOKIE) && !name.matches("[!#-'*+.0-9A-Z^-z|~-]+")) {
      throw new IllegalArgumentException(
          "no "
              + word
              + " can have that name; for several parts write a list, as in [ip, "
              + word
              + ":NAME]");
    }
    return new KeyPart(kind, name);
  }

  public Kind kind() {
    return kind;
  }

  /** What follows the colon, or the empty string. */
  public String name() {
    return name;
  }

  /** Whether values may be secrets, so that only their digests may be kept or shown. */
  public boolean secret() {
    return kind.compareTo(Kind.SESSION) >= 0 && kind.compareTo(Kind.PARAM) <= 0;
  }

  /** Whether callers differ in it; {@code route} and {@code global} are the same for all. */
  public boolean perCaller() {
    return kind != Kind.ROUTE && kind != Kind.GLOBAL;
  }

  public boolean needsHandler() {
    return kind == Kind.USER || kind == Kind.ATTRIBUTE;
  }

  /** The same for every spelling of this part. */
  public String identity() {
    return kind == Kind.HEADER ? toString().toLowerCase(Locale.ROOT) : toString();
  }

  @Override
  public String toString() {
    return name.isEmpty() ? Words.of(kind) : Words.of(kind) + ":" + name;
  }
}
