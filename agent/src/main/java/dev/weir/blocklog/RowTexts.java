package dev.weir.blocklog;

import static dev.weir.blocklog.BlockRow.Field.IP;
import static dev.weir.blocklog.BlockRow.Field.KEY;
import static dev.weir.blocklog.BlockRow.Field.PATH;
import static dev.weir.blocklog.BlockRow.Field.USER;

import dev.weir.net.IpAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Tells whose row a list of texts is, and leaves out what a client can vary to flood the log. The
 * list holds all the fields once for each rule that refused the call.
 */
final class RowTexts {
  /** Stands for several values. */
  static final String OTHERS = "(others)";

  /** One subscriber commonly has all the addresses under such a prefix. */
  private static final int IPV6_CLIENT_BITS = 64;

  /** Unknown to clients, so that they cannot choose texts that collide. */
  private static final long SEED = new Random().nextLong();

  private RowTexts() {}

  static long hash(List<String> texts) {
    long hash = SEED;
    for (String text : texts) {
      for (int i = 0; i < text.length(); i++) {
        hash = mix(hash ^ text.charAt(i));
      }
      hash = mix(hash + text.length());
    }
    return hash;
  }

  private static long mix(long value) {
    long product = value * 0x9e3779b97f4a7c15L;
    return product ^ (product >>> 32);
  }

  /** The same for all rows from one address, or from one caller who has none. */
  static long client(List<String> texts) {
    String network = network(texts);
    return network.isEmpty() ? caller(texts) : hash(Arrays.asList(network));
  }

  /** The same for all rows of one user and key at one address. */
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

  /** It keeps the address, or its prefix, and a key that is just that. */
  static List<String> withoutCaller(List<String> texts) {
    String network = network(texts);
    List<String> fewer = without(without(texts, USER, ""), KEY, network);
    for (int i = IP.index(); i < texts.size(); i += BlockRow.FIELDS) {
      fewer.set(i, network);
    }
    return fewer;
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

  /** Keeps each text on which the two agree. The addresses are of one client. */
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
