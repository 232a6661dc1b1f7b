package dev.weir.blocked;

import dev.weir.rejections.Blocked;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key that a rule refuses, or has refused. Its fields are its JSON, which JVMs exchange. */
public final class BlockedKey {
  String rule = "";
  String route = "";

  /** The {@code by} of its counter; empty for concurrency. */
  String by = "";

  String key = "";
  String user = "";
  String address = "";

  /** The keys under which other rules refused the same call. */
  List<String> otherKeys = Collections.emptyList();

  /** The {@link dev.weir.rule.Tiers#mark} of a refused call. Null if no call is known. */
  @Nullable String tierMark;

  /** The cost of the call that is refused. */
  long cost = 1;

  /** What the key has left, which is less than that. */
  long remaining;

  /** Whether that cost is more than the limit ever holds. */
  boolean neverFits;

  /** Whether it lacks a place that the store keeps for the fleet. */
  boolean fleetPlace;

  /** Whether it waits for its turn under even spacing. */
  boolean spaced;

  /** The host whose {@code Retry-After} holds it, if that is what does. */
  @Nullable String heldBy;

  boolean banned;
  String limit = "";
  long until;

  /** The JVM in whose memory the count is; empty where the store has it. */
  String node = "";

  BlockedKey() {}

  /** Names a count to read. Whether it refuses the key is not yet known. */
  public static BlockedKey of(String rule, String route, String by, String key) {
    BlockedKey hold = new BlockedKey();
    hold.rule = rule;
    hold.route = route;
    hold.by = by;
    hold.key = key;
    return hold;
  }

  BlockedKey copy() {
    BlockedKey copy = of(rule, route, by, key);
    copy.user = user;
    copy.address = address;
    copy.otherKeys = otherKeys;
    copy.tierMark = tierMark;
    copy.cost = cost;
    copy.remaining = remaining;
    copy.neverFits = neverFits;
    copy.fleetPlace = fleetPlace;
    copy.spaced = spaced;
    copy.heldBy = heldBy;
    copy.banned = banned;
    copy.limit = limit;
    copy.until = until;
    copy.node = node;
    return copy;
  }

  /** Identifies the count. */
  static String id(String rule, String route, String by, String key) {
    return rule + '\0' + route + '\0' + by + '\0' + key;
  }

  String id() {
    return id(rule, route, by, key);
  }

  public String rule() {
    return rule;
  }

  public String route() {
    return route;
  }

  public String key() {
    return key;
  }

  /** The user of a call that was refused, or empty. */
  public String user() {
    return user;
  }

  /** The address of a call that was refused, or empty. */
  public String address() {
    return address;
  }

  public Blocked.Reason reason() {
    if (by.isEmpty()) {
      return Blocked.Reason.CONCURRENCY;
    }
    return banned ? Blocked.Reason.BAN : Blocked.Reason.RATE;
  }

  public String limit() {
    return limit;
  }

  public boolean spaced() {
    return spaced;
  }

  public @Nullable String heldBy() {
    return heldBy;
  }

  public long cost() {
    return cost;
  }

  public long remaining() {
    return remaining;
  }

  public boolean neverFits() {
    return neverFits;
  }

  /** Whether clearing a count would free the key: not for a place, or a limit that nothing fits. */
  public boolean clearable() {
    return !by.isEmpty() && !limit.startsWith("0/") && !neverFits;
  }

  /** In epoch milliseconds. It means nothing unless it is {@link #clearable}. */
  public long until() {
    return until;
  }

  public String node() {
    return node;
  }
}
