package dev.weir.net;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One address, or a range of them in CIDR form. */
public final class Network {
  private static final Pattern LENGTH = Pattern.compile("[0-9]{1,3}");

  final IpAddress base;

  /** The prefix's length out of 128 bits, so at least 96 for IPv4. */
  final int bits;

  Network(IpAddress base, int bits) {
    this.base = base.masked(bits);
    this.bits = bits;
  }

  public static Network parse(String text) {
    Network network = tryParse(text);
    if (network == null) {
      throw new IllegalArgumentException(
          "not an address or a network; write one like 10.1.2.3, 10.0.0.0/8 or 2001:db8::/32");
    }
    return network;
  }

  public static @Nullable Network tryParse(String text) {
    String[] halves = text.trim().split("/", 2);
    IpAddress address = IpAddress.parse(halves[0]);
    if (address == null || (halves.length == 2 && !LENGTH.matcher(halves[1]).matches())) {
      return null;
    }
    int offset = halves[0].indexOf(':') < 0 ? IpAddress.V4_OFFSET : 0;
    int bits = halves.length == 1 ? IpAddress.BITS : offset + Integer.parseInt(halves[1]);
    return bits > IpAddress.BITS ? null : new Network(address, bits);
  }

  /** Its lowest address. */
  public IpAddress first() {
    return base;
  }

  /** Whether it is all of IPv4, or all of IPv6. */
  public boolean holdsEveryone() {
    return bits == (base.isV4() ? IpAddress.V4_OFFSET : 0);
  }

  @Override
  public String toString() {
    return bits == IpAddress.BITS
        ? base.toString()
        : base + "/" + (base.isV4() ? bits - IpAddress.V4_OFFSET : bits);
  }
}
