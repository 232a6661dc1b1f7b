package dev.weir.blocklog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlockTotalsTest {
  @Test
  void manyUsersMergeButTheSumAndTheLargestStayExact() {
    BlockLimits limits = new BlockLimits(1, 1, () -> ZoneOffset.UTC, new TestBed());
    BlockTotals totals = new BlockTotals(BlockGroup.By.USER, limits);
    for (int i = 0; i < 250_000; i++) {
      totals.add("user" + i, false, 1);
      if (i >= 200_000) {
        totals.add("late and heavy", false, 1);
      }
    }
    List<BlockGroup> groups = totals.result();
    assertThat(groups).hasSize(10_001);
    assertThat(groups.get(0).count()).isEqualTo(50_000);
    assertThat(groups.get(10_000).group).isEqualTo("(others)");
    assertThat(groups.stream().mapToLong(BlockGroup::count).sum()).isEqualTo(300_000);
  }

  @Test
  void longNamesMakeFewerGroupsAndTheSameSum() {
    BlockLimits limits = new BlockLimits(1, 1, () -> ZoneOffset.UTC, new TestBed());
    BlockTotals totals = new BlockTotals(BlockGroup.By.USER, limits);
    for (int i = 0; i < 50_000; i++) {
      totals.add("u".repeat(1_000) + i, false, 1);
    }
    totals.add("(others)", false, 7);

    List<BlockGroup> groups = totals.result();
    assertThat(groups)
        .hasSizeLessThan(2_500)
        .extracting(each -> each.group)
        .doesNotHaveDuplicates();
    assertThat(groups.stream().mapToLong(BlockGroup::count).sum()).isEqualTo(50_007);
  }
}
