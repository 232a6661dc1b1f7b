package dev.weir.rule.settings;

import dev.weir.base.Durations;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether rejections are recorded, where, and how many are kept. */
public final class BlockLogSettings extends Settings {
  public static final BlockLogSettings DEFAULT =
      new BlockLogSettings(true, 30 * Durations.DAY, 0, null);

  public final boolean enabled;
  public final long retentionMillis;
  private final long maxBytes;
  public final @Nullable JdbcSettings jdbc;

  /** A {@code maxBytes} of 0 means the default, which depends on where the log is kept. */
  public BlockLogSettings(
      boolean enabled, long retentionMillis, long maxBytes, @Nullable JdbcSettings jdbc) {
    this.enabled = enabled;
    this.retentionMillis = retentionMillis;
    this.maxBytes = maxBytes;
    this.jdbc = jdbc;
  }

  /** The cap on the log's size. By default it is lower in Redis, where it takes memory. */
  public long maxBytes(StoreSettings store) {
    if (maxBytes > 0) {
      return maxBytes;
    }
    return jdbc == null && store.type == StoreSettings.Type.REDIS ? 32L << 20 : 512L << 20;
  }

  /** Whether the cap is the operator's, and not the default. */
  public boolean sizeIsChosen() {
    return maxBytes > 0;
  }

  @Override
  List<?> all() {
    return Arrays.asList(enabled, retentionMillis, maxBytes, jdbc);
  }
}
