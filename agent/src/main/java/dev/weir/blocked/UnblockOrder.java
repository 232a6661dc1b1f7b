package dev.weir.blocked;

import java.util.Collections;
import java.util.List;

/** Asks every JVM to forget what its memory holds of a key. Its fields are its JSON. */
final class UnblockOrder {
  /** The name of the board's set of orders. */
  static final String ORDERS = "orders";

  String id = "";
  long time;
  String rule = "";

  /** Each spelling of the key that is not a secret. Empty to unblock the whole rule. */
  List<String> keys = Collections.emptyList();

  boolean covers(BlockedKey hold) {
    return hold.rule.equals(rule) && (keys.isEmpty() || keys.contains(hold.key));
  }
}
