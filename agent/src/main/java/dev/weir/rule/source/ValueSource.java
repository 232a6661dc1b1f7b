package dev.weir.rule.source;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One value that a call may have, such as its address or a header. Keys, users and conditions are
 * all read through sources, and each source says for itself how its values must be treated.
 */
public final class ValueSource {
  /** It may stand in a rule's {@code by}. */
  private static final int KEY = 1;

  /** It may stand in {@code identity.user}. */
  private static final int NAMES_USER = 1 << 1;

  /** A name follows its colon. */
  private static final int NAMED = 1 << 2;

  /** As a key, only the digest of its value may be kept or shown. */
  private static final int SECRET = 1 << 3;

  /** When it names the user, only the digest of that name may be kept or shown. */
  private static final int SECRET_USER = 1 << 4;

  /** It is not known before the application's filters have run. */
  private static final int AT_HANDLER = 1 << 5;

  /** A dynamic entry may use it, as reading it runs no code that the entry names. */
  private static final int DYNAMIC = 1 << 6;

  /** A {@code when} may test it. */
  private static final int TESTED = 1 << 7;

  /** The word before the colon, and what holds for every source of that word. */
  public enum Kind {
    IP("ip", KEY | TESTED | DYNAMIC),
    USER("user", KEY | TESTED | DYNAMIC | AT_HANDLER),
    ROUTE("route", KEY | DYNAMIC),
    GLOBAL("global", KEY | DYNAMIC),
    SESSION_ID("session", KEY | TESTED | DYNAMIC | SECRET),
    HEADER("header", KEY | TESTED | NAMES_USER | NAMED | DYNAMIC | SECRET),
    COOKIE("cookie", KEY | TESTED | NAMES_USER | NAMED | DYNAMIC | SECRET | SECRET_USER),
    QUERY("query", KEY | TESTED | NAMED | DYNAMIC | SECRET),
    PARAM("param", KEY | TESTED | NAMED | SECRET),
    ATTRIBUTE("attribute", KEY | TESTED | NAMES_USER | NAMED | AT_HANDLER),
    ARG("arg", KEY | NAMED),
    PRINCIPAL("principal", NAMES_USER | AT_HANDLER),
    SESSION_ATTRIBUTE("session", NAMES_USER | NAMED | AT_HANDLER),
    STATIC("static", NAMES_USER | NAMED | AT_HANDLER);

    private final String word;
    private final int traits;

    Kind(String word, int traits) {
      this.word = word;
      this.traits = traits;
    }

    private boolean is(int trait) {
      return (traits & trait) != 0;
    }
  }

  public static final ValueSource IP = new ValueSource(Kind.IP, "");
  public static final ValueSource USER = new ValueSource(Kind.USER, "");
  public static final ValueSource ROUTE = new ValueSource(Kind.ROUTE, "");
  static final ValueSource PRINCIPAL = new ValueSource(Kind.PRINCIPAL, "");

  public final Kind kind;

  /** What follows the colon, or the empty string. */
  public final String name;

  private ValueSource(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  /** Reads one part of a {@code by}. A mistake is an IllegalArgumentException. */
  public static ValueSource parseKey(String text) {
    ValueSource source = parse(text, KEY);
    if (source == null) {
      throw new IllegalArgumentException(
          "not a key; use " + listKeys(KEY, ":NAME").replace("arg:NAME", "arg:N"));
    }
    source.checkKeyName();
    return source;
  }

  /** Reads one key of a {@code when}. A mistake is an IllegalArgumentException. */
  public static ValueSource parseCondition(String text) {
    ValueSource source = parse(text, TESTED);
    if (source == null) {
      throw new IllegalArgumentException(
          "a condition cannot read this; use " + listKeys(TESTED, ":NAME"));
    }
    source.checkKeyName();
    return source;
  }

  /** Reads one item of {@code identity.user}. A mistake is an IllegalArgumentException. */
  public static ValueSource parseUser(String text) {
    ValueSource source = parse(text, NAMES_USER);
    if (source == null || source.name.isEmpty() == source.kind.is(NAMED)) {
      throw new IllegalArgumentException(
          "not a source of users; use principal, session:NAME.prop, static:pkg.Class#member.prop,"
              + " header:NAME, cookie:NAME or attribute:NAME.prop");
    }
    if (source.kind == Kind.STATIC && !source.name.matches("[^#\\s()]+#[^#\\s().][^#\\s()]*")) {
      throw new IllegalArgumentException(
          "static needs a class and a member; write it like static:com.acme.UserContext#current.id");
    }
    return source;
  }

  /** The keys that a dynamic entry may use, for a message. */
  public static String listDynamicKeys() {
    return listKeys(DYNAMIC, ":");
  }

  private static String listKeys(int trait, String afterNamed) {
    return Stream.of(Kind.values())
        .filter(kind -> kind.is(KEY) && kind.is(trait))
        .map(kind -> kind.word + (kind.is(NAMED) ? afterNamed : ""))
        .collect(Collectors.joining(", "))
        .replaceFirst(", (?=[^,]*$)", " or ");
  }

  private static @Nullable ValueSource parse(String text, int use) {
    String[] halves = text.split(":", 2);
    for (Kind kind : Kind.values()) {
      if (kind.is(use) && kind.word.equalsIgnoreCase(halves[0].trim())) {
        return new ValueSource(kind, halves.length == 2 ? halves[1].trim() : "");
      }
    }
    return null;
  }

  private void checkKeyName() {
    String word = kind.word;
    if (kind == Kind.ARG && !name.matches("[0-9]{1,3}(\\.[^.\\s()]+){0,16}")) {
      throw new IllegalArgumentException(
          "arg needs a position, counted from 0; write arg:0, or arg:0.id for a property");
    }
    if (kind.is(NAMED) && name.isEmpty()) {
      throw new IllegalArgumentException(word + " needs a name; write " + word + ":NAME");
    }
    if (!kind.is(NAMED) && !name.isEmpty()) {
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
  }

  /** Whether a key from this source may be kept or shown only as its digest. */
  public boolean secret() {
    return kind.is(SECRET);
  }

  /** Whether a user whom this source names may be kept or shown only as a digest. */
  public boolean secretAsUser() {
    return kind.is(SECRET_USER);
  }

  /** Whether its value is unknown at entry. */
  public boolean needsHandler() {
    return kind.is(AT_HANDLER);
  }

  public boolean allowedInDynamicEntry() {
    return kind.is(DYNAMIC);
  }

  /** Whether callers differ in it; {@code route} and {@code global} are the same for all. */
  boolean perCaller() {
    return kind != Kind.ROUTE && kind != Kind.GLOBAL;
  }

  /** The same for every spelling of this source. */
  public String identity() {
    return kind == Kind.HEADER ? toString().toLowerCase(Locale.ROOT) : toString();
  }

  @Override
  public String toString() {
    return name.isEmpty() ? kind.word : kind.word + ":" + name;
  }
}
