package dev.weir.blocklog;

import dev.weir.base.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds rows up by group. To bound memory, the smallest groups are merged into "(others)". */
public final class BlockTotals {
  /** Every time zone's days begin on a quarter of an hour. */
  public static final long QUARTER_HOUR = 15 * Durations.MINUTE;

  private static final int MOST_SHOWN = 10_000;

  /** Room for 100,000 groups with short names. Clients may choose long ones. */
  private static final long MOST_BYTES = 14 << 20;

  private static final int BYTES_BESIDE_NAME = 112;
  private static final Comparator<BlockGroup> LARGEST_FIRST =
      (a, b) -> Long.compare(b.count() + b.shadow(), a.count() + a.shadow());

  private final Map<String, BlockGroup> groups = new HashMap<>();
  private final Map<Long, String> days = new HashMap<>();
  private final BlockGroup others = new BlockGroup(RowTexts.OTHERS);
  private final BlockGroup.By by;
  private final BlockLimits limits;
  private long bytes;

  public BlockTotals(BlockGroup.By by, BlockLimits limits) {
    this.by = by;
    this.limits = limits;
  }

  public String day(long time) {
    return days.computeIfAbsent(time / QUARTER_HOUR, quarter -> limits.day(time).toString());
  }

  public void add(String group, boolean shadow, long count) {
    BlockGroup sum =
        group.equals(RowTexts.OTHERS) ? others : groups.computeIfAbsent(group, this::newGroup);
    sum.add(shadow ? 0 : count, shadow ? count : 0);
    if (bytes > MOST_BYTES) {
      mergeSmallest();
    }
  }

  private BlockGroup newGroup(String name) {
    bytes += bytesOf(name);
    return new BlockGroup(name);
  }

  public List<BlockGroup> result() {
    mergeSmallest();
    List<BlockGroup> result = new ArrayList<>(groups.values());
    Comparator<BlockGroup> byName = Comparator.comparing(each -> each.group);
    result.sort(by == BlockGroup.By.DAY ? byName : LARGEST_FIRST.thenComparing(byName));
    if (others.count() + others.shadow() > 0) {
      result.add(others);
    }
    return result;
  }

  private void mergeSmallest() {
    List<BlockGroup> all = new ArrayList<>(groups.values());
    all.sort(LARGEST_FIRST);
    bytes = 0;
    int kept = 0;
    for (BlockGroup group : all) {
      if (kept < MOST_SHOWN && bytes < MOST_BYTES / 3) {
        kept++;
        bytes += bytesOf(group.group);
      } else {
        others.add(group.count(), group.shadow());
        groups.remove(group.group);
      }
    }
  }

  private static long bytesOf(String name) {
    return BYTES_BESIDE_NAME + 2L * name.length();
  }
}
