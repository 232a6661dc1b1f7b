package dev.weir.blocklog;

import dev.weir.base.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.Supplier;

/** How much a block log keeps, and where its days begin. */
public final class BlockLimits {
  public final long retentionMillis;
  public final long maxBytes;
  private final Supplier<ZoneId> zone;
  private final Clock clock;

  /** The time zone is a supplier, as a reload may change it. */
  public BlockLimits(long retentionMillis, long maxBytes, Supplier<ZoneId> zone, Clock clock) {
    this.retentionMillis = retentionMillis;
    this.maxBytes = maxBytes;
    this.zone = zone;
    this.clock = clock;
  }

  /** The time of the oldest row that is still kept. */
  public long oldest() {
    return now() - retentionMillis;
  }

  public long now() {
    return clock.millis();
  }

  LocalDate day(long time) {
    return Instant.ofEpochMilli(time).atZone(zone.get()).toLocalDate();
  }
}
