package dev.weir.blocklog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Durations;
import dev.weir.base.TestBed;
import dev.weir.blocklog.BlockRow.Field;
import dev.weir.rejections.Traced;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One client against the recorder, which stands before every home of the log. */
class FloodGuardTest {
  private static final String LONG = "x".repeat(400);

  private final TestBed bed = new TestBed();
  private BlockLog log;
  private BlockRecorder recorder;

  @BeforeEach
  void open(@TempDir Path dataDir) {
    BlockLimits limits = new BlockLimits(Durations.DAY, 1 << 30, () -> ZoneOffset.UTC, bed);
    log = new FileBlockLog(dataDir, "shop", limits, bed.health);
    recorder = new BlockRecorder(log, "web:1", () -> true, bed, bed.health);
  }

  @Test
  void variedPathsBecomeARowAMinuteThatStillNamesTheCaller() throws IOException {
    flood(600, 100, i -> texts("/" + i + LONG, "mallory", "192.0.2.6", "mallory"));

    List<BlockRow> rows = rows(new BlockQuery().user("mallory").key("mallory").ip("192.0.2.6"));
    assertThat(rows).hasSizeBetween(FloodGuard.ROWS_PER_CALLER, FloodGuard.ROWS_PER_CALLER + 20);
    assertThat(rows.stream().mapToLong(row -> row.count).sum()).isEqualTo(60_000);
    assertThat(rows)
        .filteredOn(row -> row.count > 1)
        .hasSize(10)
        .allMatch(row -> row.text(Field.PATH).equals("(others)"));
  }

  @Test
  void aSteadyHammerKeepsItsPath() throws IOException {
    flood(3_600, 2, i -> texts("/a", "", "192.0.2.6", "192.0.2.6"));

    assertThat(rows(new BlockQuery().ip("192.0.2.6")))
        .hasSizeLessThan(FloodGuard.ROWS_PER_CALLER + 130)
        .allMatch(row -> row.text(Field.PATH).equals("/a"));
  }

  @Test
  void varyingEverythingFromOnePrefixFillsNeitherTheQueueNorTheLog() throws IOException {
    flood(
        4,
        2 * PendingRows.CAPACITY,
        i ->
            texts(
                "/" + i + LONG, "u" + i, "2001:db8::" + Integer.toHexString(i % 65_536), "k" + i));

    List<BlockRow> rows = rows(new BlockQuery().rule("search"));
    assertThat(rows).hasSizeLessThan(FloodGuard.ROWS_PER_CLIENT + 10);
    assertThat(rows(new BlockQuery().ip("2001:db8::/64").user("(others)"))).isNotEmpty();
  }

  @Test
  void longRowsFromManyClientsAreLostAndCountedBeforeTheyFillTheHeap() {
    for (int i = 0; i < PendingRows.CAPACITY; i++) {
      recorder.record(bed.millis(), texts(LONG + LONG, "", "client" + i, ""), false, Traced.NONE);
    }
    tick();

    assertThat(recorder.written()).isBetween(3_000L, 4_000L);
    assertThat(recorder.written() + recorder.lost()).isEqualTo(PendingRows.CAPACITY);
  }

  @Test
  void anOverloadFromTenThousandAddressesTakesFewRowsAndStillNamesAScript() throws IOException {
    for (int second = 0; second < 20; second++) {
      for (int i = 0; i < 20_000; i++) {
        String client =
            i % 100 == 0 && second > 5 ? "192.0.2.6" : "10.0." + i / 200 + "." + i % 100;
        recorder.record(
            bed.millis(), turnedAway(client, i < 10_000 ? "/a" : "/b"), false, Traced.NONE);
      }
      recorder.record(bed.millis(), texts("/mine", "ann", "192.0.2.1", "ann"), false, Traced.NONE);
      tick();
    }
    bed.advance(Durations.MINUTE);
    tick();

    assertThat(recorder.lost()).isZero();
    assertThat(rows(new BlockQuery().rule("overload")))
        .hasSizeLessThan(FloodGuard.ROWS_IN_OVERLOAD + 100);
    assertThat(log.groups(new BlockQuery(), BlockGroup.By.DAY).get(0).count()).isEqualTo(400_020);
    assertThat(rows(new BlockQuery().ip("192.0.2.6"))).hasSize(14);
    assertThat(rows(new BlockQuery().user("ann"))).hasSize(20);
    assertThat(rows(new BlockQuery().ip("(others)")))
        .isNotEmpty()
        .allMatch(row -> row.text(Field.ENDPOINT).equals("shop.Cart.show"));
  }

  private static List<String> turnedAway(String address, String path) {
    return List.of(
        "web:1", "overload", "overload", "", "shop.Cart.show", path, "", address, address);
  }

  /** Holds that nothing is lost, and that a bystander's rows are kept as they are. */
  private void flood(int seconds, int perSecond, IntFunction<List<String>> texts)
      throws IOException {
    for (int second = 0; second < seconds; second++) {
      for (int i = 0; i < perSecond; i++) {
        recorder.record(bed.millis(), texts.apply(second * perSecond + i), false, Traced.NONE);
      }
      if (second == seconds - 1) {
        recorder.record(
            bed.millis(), texts("/mine", "ann", "192.0.2.1", "ann"), false, Traced.NONE);
      }
      tick();
    }
    tick();
    tick();

    assertThat(recorder.lost()).isZero();
    assertThat(log.groups(new BlockQuery(), BlockGroup.By.RULE).get(0).count())
        .isEqualTo((long) seconds * perSecond + 1);
    assertThat(rows(new BlockQuery().user("ann")))
        .extracting(row -> row.text(Field.PATH))
        .containsExactly("/mine");
  }

  private void tick() {
    bed.advance(Durations.SECOND);
    recorder.tick();
  }

  private List<BlockRow> rows(BlockQuery query) throws IOException {
    return log.rows(query.page(0, BlockQuery.MAX_ROWS));
  }

  private static List<String> texts(String path, String user, String address, String key) {
    return List.of("web:1", "search", "rate", "5/min", "", path, user, address, key);
  }
}
