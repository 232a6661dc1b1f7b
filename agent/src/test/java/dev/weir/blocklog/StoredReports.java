package dev.weir.blocklog;

import static dev.weir.base.TestBed.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.fleet.Change;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the stored samples of the block log and of the history say, in each of their homes. */
public final class StoredReports {
  private StoredReports() {}

  public static BlockLimits limits(Clock clock) {
    return new BlockLimits(30 * Durations.DAY, 1 << 20, () -> ZoneOffset.UTC, clock);
  }

  public static void assertBlocks(BlockLog log) throws IOException {
    assertThat(log.rows(new BlockQuery()))
        .extracting(
            row -> Instant.ofEpochMilli(row.time).toString(),
            StoredReports::texts,
            each -> each.shadow,
            each -> each.count)
        .containsExactly(
            tuple(
                "2026-01-01T09:31:00Z",
                "web-2:977|/login|ban|5/15min||/login||192.0.2.7|192.0.2.7",
                true,
                40L),
            tuple(
                "2026-01-01T09:30:12.045Z",
                "web-1:4242|orders.find|rate|10/min|orders.find|/orders/7|zoë \"z\"|192.0.2.1|zoë \"z\"",
                false,
                3L));
  }

  public static void assertHistory(List<Change> history) {
    assertThat(history)
        .extracting(
            change -> change.time,
            change -> change.node,
            change -> change.action,
            change -> change.field,
            change -> change.before,
            change -> change.after)
        .containsExactly(
            tuple(START + 3, "web-2:977", "delete", "dynuri.POST /搜索", "{\"limit\":\"1/s\"}", null),
            tuple(START + 2, "web-1:4242", "put", "rule.fixed", "shadow", "off"),
            tuple(START + 1, "web-1:4242", "put", "rule.fixed", null, "shadow"));
  }

  private static String texts(BlockRow row) {
    return Stream.of(BlockRow.Field.values()).map(row::text).collect(Collectors.joining("|"));
  }
}
