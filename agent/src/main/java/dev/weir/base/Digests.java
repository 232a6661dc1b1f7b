package dev.weir.base;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.regex.Pattern;

/** SHA-256 digests, written {@code sha256:<hex>}, which stand in for values that may be secret. */
public final class Digests {
  private static final String PREFIX = "sha256:";
  private static final Pattern DIGEST =
      Pattern.compile(PREFIX + "[0-9a-f]{64}", Pattern.CASE_INSENSITIVE);

  private Digests() {}

  public static String of(String value) {
    StringBuilder text = new StringBuilder(PREFIX.length() + 64).append(PREFIX);
    for (byte b : sha256(value)) {
      text.append(Character.forDigit((b >> 4) & 0xf, 16)).append(Character.forDigit(b & 0xf, 16));
    }
    return text.toString();
  }

  /** Sixteen hex digits: enough to tell values apart, in a file's name or a tag. */
  public static String shortOf(String value) {
    return of(value).substring(PREFIX.length(), PREFIX.length() + 16);
  }

  /** The name itself where it can be part of a file's name, or else its short digest. */
  public static String fileSafe(String name) {
    return name.matches("[\\w.-]+") ? name : shortOf(name);
  }

  public static boolean isDigest(String text) {
    return DIGEST.matcher(text).matches();
  }

  /** Compares in a time that does not depend on where the two differ. */
  public static boolean sameSecret(String offered, String secret) {
    return MessageDigest.isEqual(
        offered.getBytes(StandardCharsets.UTF_8), secret.getBytes(StandardCharsets.UTF_8));
  }

  public static byte[] sha256(String value) {
    return newSha256().digest(value.getBytes(StandardCharsets.UTF_8));
  }

  public static MessageDigest newSha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  /** The app's name, or its digest where that cannot be part of a file's name. */
  public static String safeName(String app) {
    boolean plain = app.matches("[A-Za-z0-9][A-Za-z0-9._-]*");
    return plain ? app : of(app).replace(':', '-');
  }
}
