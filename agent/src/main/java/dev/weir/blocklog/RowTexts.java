package dev.weir.blocklog;

import static dev.weir.blocklog.BlockRow.Field.IP;
import static dev.weir.blocklog.BlockRow.Field.KEY;
import static dev.weir.blocklog.BlockRow.Field.PATH;
import static dev.weir.blocklog.BlockRow.Field.REASON;
import static dev.weir.blocklog.BlockRow.Field.USER;

import dev.weir.net.IpAddress;
import dev.weir.rejections.Blocked;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Works on a row's list of texts: finds who it belongs to, and blanks the texts that a client could
 * vary to flood the log. The list holds all the fields once for each rule that refused the call.
 */
final class RowTexts {
  /** Shown in place of a text where several different ones were merged. */
  static final String OTHERS = "(others)";

  /** One subscriber commonly has all the addresses under such a prefix. */
  private static final int IPV6_CLIENT_BITS = 64;

  /** Unknown to clients, so that they cannot choose texts that collide. */
  private static final long SEED = new Random().nextLong();

  private static final String OVERLOAD = Blocked.Reason.OVERLOAD.toString();

  private RowTexts() {}

  static long hash(List<String> texts) {
    long hash = SEED;
    for (String text : texts) {
      hash = hashOn(hash, text);
    }
    return hash;
  }

  static long hashBesidePath(List<String> texts) {
    long hash = SEED;
    for (int i = 0; i < texts.size(); i++) {
      if (i % BlockRow.FIELDS != PATH.index()) {
        hash = hashOn(hash, texts.get(i));
      }
    }
    return hash;
  }

  /** Continues a hash with one more text. */
  static long hashOn(long soFar, String text) {
    long hash = soFar;
    for (int i = 0; i < text.length(); i++) {
      hash = mix(hash ^ text.charAt(i));
    }
    return mix(hash + text.length());
  }

  private static long mix(long value) {
    long product = value * 0x9e3779b97f4a7c15L;
    return product ^ (product >>> 32);
  }

  /** A hash of the row's address. If the row has none, it is the hash of its {@link #caller}. */
  static long client(List<String> texts) {
    String network = network(texts);
    return network.isEmpty() ? caller(texts) : hash(Arrays.asList(network));
  }

  /** A hash of the row's user, keys and address. */
  static long caller(List<String> texts) {
    List<String> who = ofEachRule(texts, KEY);
    who.add(network(texts));
    who.add(texts.get(USER.index()));
    return hash(who);
  }

  static List<String> ofEachRule(List<String> texts, BlockRow.Field field) {
    List<String> values = new ArrayList<>();
    for (int i = field.index(); i < texts.size(); i += BlockRow.FIELDS) {
      values.add(texts.get(i));
    }
    return values;
  }

  static List<String> withoutPath(List<String> texts) {
    return without(texts, PATH, "");
  }

  /**
   * Blanks the user and keys, and cuts an IPv6 address to its prefix. A key that is the address is
   * kept.
   */
  static List<String> withoutCaller(List<String> texts) {
    String network = network(texts);
    List<String> fewer = without(without(texts, USER, ""), KEY, network);
    for (int i = IP.index(); i < texts.size(); i += BlockRow.FIELDS) {
      fewer.set(i, network);
    }
    return fewer;
  }

  /** Whether the call was turned away for want of room, which may befall any number of clients. */
  static boolean ofOverload(List<String> texts) {
    return texts.get(REASON.index()).equals(OVERLOAD);
  }

  /** Blanks all that tells one client from another. */
  static List<String> withoutClient(List<String> texts) {
    return without(without(without(withoutPath(texts), USER, ""), KEY, ""), IP, "");
  }

  private static List<String> without(List<String> texts, BlockRow.Field field, String kept) {
    List<String> fewer = new ArrayList<>(texts);
    for (int i = field.index(); i < texts.size(); i += BlockRow.FIELDS) {
      if (!texts.get(i).isEmpty() && !texts.get(i).equals(kept)) {
        fewer.set(i, OTHERS);
      }
    }
    return fewer;
  }

  /** Merges two rows of one client, keeping only the texts on which they agree. */
  static List<String> common(List<String> one, List<String> other) {
    List<String> common = new ArrayList<>(one);
    for (int i = 0; i < common.size(); i++) {
      if (!one.get(i).equals(other.get(i))) {
        common.set(i, i % BlockRow.FIELDS == IP.index() ? network(one) : OTHERS);
      }
    }
    return common;
  }

  static String network(List<String> texts) {
    String text = texts.get(IP.index());
    IpAddress address = text.indexOf(':') < 0 ? null : IpAddress.parse(text);
    return address == null || address.isV4()
        ? text
        : address.masked(IPV6_CLIENT_BITS) + "/" + IPV6_CLIENT_BITS;
  }
}
