package dev.weir.rule;

import dev.weir.limit.Rate;
import dev.weir.net.Network;
import java.util.List;

/** One entry of {@code overrides}: another limit for some keys. */
public final class Tier {
  private final List<String> keys;
  private final List<Rate> rates;
  private final boolean rekeyed;

  /** A key is a value, a network or a digest. No rates means unlimited. */
  public Tier(List<String> keys, List<Rate> rates) {
    this(keys, rates, false);
  }

  private Tier(List<String> keys, List<Rate> rates, boolean rekeyed) {
    this.keys = keys;
    this.rates = rates;
    this.rekeyed = rekeyed;
  }

  /**
   * This tier under a later layer's {@code by}, which no longer tells whether its keys are secrets.
   */
  Tier underAnotherKey() {
    return new Tier(keys, rates, true);
  }

  boolean rekeyed() {
    return rekeyed;
  }

  /** As written, so possibly secret: show {@link Rule#shownKeys} instead. */
  List<String> keys() {
    return keys;
  }

  /** Whether it lists anything but addresses and networks. */
  boolean namesValues() {
    return keys.stream().anyMatch(key -> Network.tryParse(key) == null);
  }

  public List<Rate> rates() {
    return rates;
  }
}
