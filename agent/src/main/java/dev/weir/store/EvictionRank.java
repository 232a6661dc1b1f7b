package dev.weir.store;

import dev.weir.limit.Meter;

/** How much is lost by dropping a key. A full store drops the key of lowest rank. */
public final class EvictionRank {
  public static final int EXPIRED = 0;
  public static final int BANNED = 11;

  private static final int USED_UP = 9;
  private static final int BLOCKED = 10;

  private EvictionRank() {}

  public static int of(Meter meter, long now) {
    if (Meters.banLeft(meter, now) > 0) {
      return BANNED;
    }
    return meter.idle(now) ? EXPIRED : inUse(meter);
  }

  /** The rank of a meter for as long as it is neither banned nor idle. */
  public static int inUse(Meter meter) {
    // A refusal is the surer sign: under a limit of one, every key is used up.
    return meter.refused() ? BLOCKED : 1 + meter.share(USED_UP - 1);
  }
}
