package dev.weir.rule.source;

import java.text.Normalizer;
import java.util.Locale;

/** The two ways in which {@code key-ignore-case} reads a value. Both take linear time. */
final class Folding {
  /** Past any user name. Sorting accents, and lowering a sigma, take the JDK quadratic time. */
  private static final int MOST_FOLDED = 256;

  /** Unicode does not take a stroke for an accent, as databases do. */
  private static final String STROKED = "øłđħŧ";

  private static final String UNSTROKED = "oldht";

  private Folding() {}

  /** Trimmed and in lower case, and no more: what an override lists. */
  static String caseOnly(String value) {
    String trimmed = value.trim();
    if (trimmed.length() <= MOST_FOLDED || isAscii(trimmed)) {
      return trimmed.toLowerCase(Locale.ROOT);
    }
    StringBuilder lower = new StringBuilder(trimmed.length());
    trimmed.codePoints().map(Character::toLowerCase).forEach(lower::appendCodePoint);
    return lower.toString();
  }

  /**
   * One text for all the spellings that a database may take for one account. It also reads
   * full-width and circled letters as plain ones, and drops invisible characters and the accents of
   * Latin letters.
   */
  static String full(String value) {
    if (isAscii(value)) {
      return caseOnly(value);
    }
    StringBuilder folded = new StringBuilder();
    int at = 0;
    // What is dropped costs nothing, so no amount of it makes a new key.
    for (int left = MOST_FOLDED; at < value.length() && left > 0; ) {
      int next = value.codePointAt(at);
      at += Character.charCount(next);
      if (next < 0x80) {
        folded.append(Character.toLowerCase((char) next));
      } else if (Character.isSpaceChar(next)) {
        folded.append(' ');
      } else if (!isDropped(next, folded)) {
        left -= appendPlain(next, folded);
      }
    }
    String key = Normalizer.normalize(folded, Normalizer.Form.NFC) + caseOnly(value.substring(at));
    // A name of invisible characters is still a name, which if-missing must not skip.
    return key.trim().isEmpty() ? caseOnly(value) : key.trim();
  }

  /** Returns how many characters this one is made of. */
  private static int appendPlain(int character, StringBuilder folded) {
    String parts =
        Normalizer.normalize(new String(Character.toChars(character)), Normalizer.Form.NFKD);
    for (int part : parts.codePoints().toArray()) {
      if (!isDropped(part, folded)) {
        // By way of upper case, so that ß is ss and the two sigmas are one.
        String lower = new String(Character.toChars(Character.toLowerCase(part)));
        lower
            .toUpperCase(Locale.ROOT)
            .codePoints()
            .map(Character::toLowerCase)
            .map(Folding::unstroked)
            .forEach(folded::appendCodePoint);
      }
    }
    return parts.length();
  }

  private static int unstroked(int letter) {
    int index = STROKED.indexOf(letter);
    return index < 0 ? letter : UNSTROKED.charAt(index);
  }

  /** In other scripts a mark can make another letter, so it stays. */
  private static boolean isDropped(int character, StringBuilder before) {
    switch (Character.getType(character)) {
      case Character.FORMAT:
      case Character.CONTROL:
        return true;
      case Character.NON_SPACING_MARK:
      case Character.ENCLOSING_MARK:
        int base = before.length() == 0 ? ' ' : before.codePointBefore(before.length());
        return base < 0x80 || Character.UnicodeScript.of(base) == Character.UnicodeScript.LATIN;
      default:
        return false;
    }
  }

  private static boolean isAscii(String value) {
    for (int i = 0; i < value.length(); i++) {
      if (value.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }
}
