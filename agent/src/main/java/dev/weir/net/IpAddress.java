package dev.weir.net;

import java.nio.ByteBuffer;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An IPv4 or IPv6 address, read from its text alone: never through DNS. Mapped IPv4 is IPv4. */
public final class IpAddress {
  public static final int BITS = 128;
  static final int V4_OFFSET = 96;

  private static final long V4_MAPPED = 0xffffL << 32;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  final long high;
  final long low;

  IpAddress(long high, long low) {
    this.high = high;
    this.low = low;
  }

  /** The address that {@code text} spells, with no port or brackets, or null. A zone is dropped. */
  public static @Nullable IpAddress parse(String text) {
    if (text.indexOf(':') >= 0) {
      int zone = text.indexOf('%');
      return parseV6(zone < 0 ? text : text.substring(0, zone));
    }
    long bits = parseV4(text, true);
    return bits < 0 ? null : new IpAddress(0, V4_MAPPED | bits);
  }

  /** Whether the text is an IPv4 address just as {@link #toString} writes it. */
  public static boolean isCanonicalV4(String text) {
    return parseV4(text, false) >= 0;
  }

  private static long parseV4(String text, boolean mayBePadded) {
    long bits = 0;
    int at = 0;
    for (int octet = 0; octet < 4; octet++) {
      if (octet > 0 && (at == text.length() || text.charAt(at++) != '.')) {
        return -1;
      }
      int start = at;
      int value = 0;
      while (at < text.length()
          && at - start < 3
          && text.charAt(at) >= '0'
          && text.charAt(at) <= '9') {
        value = value * 10 + text.charAt(at++) - '0';
      }
      if (at == start || value > 255 || (!mayBePadded && isPadded(text, start, at))) {
        return -1;
      }
      bits = bits << 8 | value;
    }
    return at == text.length() ? bits : -1;
  }

  private static boolean isPadded(String text, int from, int to) {
    return to - from > 1 && text.charAt(from) == '0';
  }

  private static @Nullable IpAddress parseV6(String text) {
    int gap = text.indexOf("::");
    ByteBuffer before = groups(gap < 0 ? text : text.substring(0, gap), gap < 0);
    ByteBuffer after = groups(gap < 0 ? "" : text.substring(gap + 2), true);
    if (before == null || after == null) {
      return null;
    }
    int length = before.position() + after.position();
    if (gap < 0 ? length != 16 : length > 14) {
      return null;
    }
    for (int i = 0; i < after.position(); i++) {
      before.put(16 - after.position() + i, after.get(i));
    }
    return new IpAddress(before.getLong(0), before.getLong(8));
  }

  private static @Nullable ByteBuffer groups(String text, boolean mayEndInV4) {
    ByteBuffer bytes = ByteBuffer.allocate(16);
    String[] groups = text.isEmpty() ? new String[0] : text.split(":", 9);
    for (int i = 0; i < groups.length; i++) {
      long v4 = mayEndInV4 && i == groups.length - 1 ? parseV4(groups[i], true) : -1;
      int group = parseGroup(groups[i]);
      if (v4 >= 0 && bytes.remaining() >= 4) {
        bytes.putInt((int) v4);
      } else if (group >= 0 && bytes.hasRemaining()) {
        bytes.putShort((short) group);
      } else {
        return null;
      }
    }
    return bytes;
  }

  private static int parseGroup(String text) {
    int value = text.isEmpty() || text.length() > 4 ? -1 : 0;
    for (int i = 0; value >= 0 && i < text.length(); i++) {
      int digit = text.charAt(i) > 'f' ? -1 : Character.digit(text.charAt(i), 16);
      value = digit < 0 ? -1 : value << 4 | digit;
    }
    return value;
  }

  /** The address as sixteen bytes. IPv4 is in its IPv6-mapped form. */
  public byte[] bytes() {
    return ByteBuffer.allocate(16).putLong(high).putLong(low).array();
  }

  public boolean isV4() {
    return high == 0 && low >>> 32 == 0xffff;
  }

  /** This address with all but the first {@code bits} of its 128 cleared. */
  public IpAddress masked(int bits) {
    return new IpAddress(high & mask(bits), low & mask(bits - 64));
  }

  /** A hash of the first {@code bits} bits. */
  int prefixHash(int bits) {
    long mixed = ((high & mask(bits)) + bits) * GOLDEN_RATIO;
    mixed = ((mixed ^ mixed >>> 32) + (low & mask(bits - 64))) * GOLDEN_RATIO;
    return (int) (((mixed ^ mixed >>> 32) * GOLDEN_RATIO) >>> 32);
  }

  boolean sharesPrefix(long otherHigh, long otherLow, int bits) {
    return ((high ^ otherHigh) & mask(bits)) == 0 && ((low ^ otherLow) & mask(bits - 64)) == 0;
  }

  private static long mask(int bits) {
    return bits <= 0 ? 0 : -1L << Math.max(0, 64 - bits);
  }

  /** The canonical text: dotted IPv4, or IPv6 as RFC 5952 writes it. */
  @Override
  public String toString() {
    if (isV4()) {
      return (low >> 24 & 255)
          + "."
          + (low >> 16 & 255)
          + "."
          + (low >> 8 & 255)
          + "."
          + (low & 255);
    }
    int gapStart = -1;
    int gapLength = 1;
    for (int i = 0, run = 0; i < 8; i++) {
      run = group(i) == 0 ? run + 1 : 0;
      if (run > gapLength) {
        gapLength = run;
        gapStart = i - run + 1;
      }
    }
    return gapStart < 0 ? hex(0, 8) : hex(0, gapStart) + "::" + hex(gapStart + gapLength, 8);
  }

  private String hex(int from, int to) {
    StringJoiner text = new StringJoiner(":");
    for (int i = from; i < to; i++) {
      text.add(Integer.toHexString(group(i)));
    }
    return text.toString();
  }

  private int group(int index) {
    return (int) ((index < 4 ? high : low) >>> (48 - 16 * (index % 4))) & 0xffff;
  }
}
