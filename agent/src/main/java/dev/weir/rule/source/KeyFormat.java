package dev.weir.rule.source;

import dev.weir.base.Digests;
import dev.weir.net.Network;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the values of a rule's key parts into the text that stores, logs and pages may hold. */
public final class KeyFormat {
  private static final int MAX_PLAIN_BYTES = 128;

  public final List<ValueSource> parts;
  public final boolean ignoresCase;
  private final boolean mayBeSecret;

  public KeyFormat(List<ValueSource> by, boolean ignoresCase, Identity identity) {
    this.parts = by.stream().filter(ValueSource::perCaller).collect(Collectors.toList());
    this.ignoresCase = ignoresCase;
    this.mayBeSecret = by.stream().anyMatch(identity::mayBeSecret);
  }

  /** One part's value as it is kept, or null where it is as good as absent. */
  public @Nullable String encode(@Nullable String value, boolean secret) {
    return value == null ? null : kept(ignoresCase ? Folding.full(value) : value, secret);
  }

  /** A value as overrides compare it. Accents count, so that ädmin never gets admin's limit. */
  public String listed(String value) {
    return ignoresCase ? Folding.caseOnly(value) : value;
  }

  public static @Nullable String kept(String value, boolean secret) {
    if (value.isEmpty()) {
      return null;
    }
    return secret ? Digests.of(value) : bounded(value);
  }

  /** The value, or its digest if it is too long to keep. */
  public static String bounded(String value) {
    return tooLong(value) ? Digests.of(value) : value;
  }

  /** Joins encoded parts so that no value can pass for two. */
  public static String join(String[] encoded) {
    StringJoiner key = new StringJoiner("|");
    for (String part : encoded) {
      key.add(part.replace("\\", "\\\\").replace("|", "\\|"));
    }
    return key.toString();
  }

  /** Each form in which a value or digest that an operator typed may be kept. */
  public List<String> spellings(String typed) {
    if (Digests.isDigest(typed)) {
      return Collections.singletonList(typed.toLowerCase(Locale.ROOT));
    }
    // Weir 1.0, which may share the store, keeps a key as overrides list it.
    String listed = listed(typed);
    return Stream.of(
            encode(typed, false), encode(typed, true), kept(listed, false), kept(listed, true))
        .filter(Objects::nonNull)
        .distinct()
        .collect(Collectors.toList());
  }

  /** What an operator typed, or its digest where it may be a secret. */
  public String shown(String typed) {
    return mayBeSecret ? masked(typed) : typed;
  }

  public String masked(String typed) {
    String digest =
        Digests.isDigest(typed) || Network.tryParse(typed) != null
            ? null
            : kept(listed(typed), true);
    return digest == null ? typed : digest;
  }

  private static boolean tooLong(String value) {
    return value.length() > MAX_PLAIN_BYTES / 3
        && value.getBytes(StandardCharsets.UTF_8).length > MAX_PLAIN_BYTES;
  }
}
