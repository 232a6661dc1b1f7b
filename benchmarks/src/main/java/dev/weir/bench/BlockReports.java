package dev.weir.bench;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.base.Health;
import dev.weir.base.Log;
import dev.weir.blocklog.BlockGroup;
import dev.weir.blocklog.BlockLimits;
import dev.weir.blocklog.BlockLog;
import dev.weir.blocklog.BlockQuery;
import dev.weir.blocklog.BlockRow;
import dev.weir.blocklog.FileBlockLog;
import java.io.IOException;
import java.nio.file.Paths;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times each report over a file log in which no two rejections fold, which is the worst case. */
public final class BlockReports {
  private static final int DEFAULT_ROWS = 1_000_000;
  private static final int BATCH = 200;
  private static final int USERS = 5_000;
  private static final int RULES = 20;
  private static final int RUNS = 5;
  private static final long SPAN = 29 * Durations.DAY;

  private interface Report {
    List<?> run() throws IOException;
  }

  private BlockReports() {}

  /** Takes an empty folder for the log, and optionally the number of rows. */
  public static void main(String[] args) throws IOException {
    int rows = args.length > 1 ? Integer.parseInt(args[1]) : DEFAULT_ROWS;
    Health health = new Health(new Log(System.err, Log.Level.INFO, Clock.SYSTEM), Clock.SYSTEM);
    BlockLimits limits =
        new BlockLimits(SPAN + Durations.DAY, Long.MAX_VALUE, () -> ZoneOffset.UTC, Clock.SYSTEM);
    BlockLog log = new FileBlockLog(Paths.get(args[0]), "shop", limits, health);
    fill(log, rows);

    System.out.printf(Locale.ROOT, "%,d rows%n%-16s %9s %9s%n", rows, "", "first", "median");
    for (BlockGroup.By by : BlockGroup.By.values()) {
      time("by " + by.name().toLowerCase(Locale.ROOT), () -> log.groups(new BlockQuery(), by));
    }
    time("newest rows", () -> log.rows(new BlockQuery()));
    time("search, no match", () -> log.rows(new BlockQuery().user("nobody")));

    long total =
        log.groups(new BlockQuery(), BlockGroup.By.DAY).stream().mapToLong(BlockGroup::count).sum();
    if (total != rows) {
      throw new IllegalStateException("wrote " + rows + " rejections, but read " + total);
    }
  }

  private static void fill(BlockLog log, int rows) throws IOException {
    long start = Clock.SYSTEM.millis() - SPAN;
    for (int first = 0; first < rows; first += BATCH) {
      log.append(
          IntStream.range(first, Math.min(first + BATCH, rows))
              .mapToObj(i -> row(start + SPAN * i / rows, i))
              .collect(Collectors.toList()));
    }
  }

  private static BlockRow row(long time, int i) {
    String user = "user" + i % USERS;
    String rule = "orders.find" + i % RULES;
    String address = "192.0.2." + i % 250;
    List<String> texts =
        Arrays.asList(
            "web-1:4242", rule, "rate", "10/min", rule, "/orders/" + i, user, address, user);
    return new BlockRow(time, texts, false, 1);
  }

  private static void time(String name, Report report) throws IOException {
    long[] millis = new long[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      report.run();
      millis[run] = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
    long first = millis[0];
    Arrays.sort(millis);
    System.out.printf(Locale.ROOT, "%-16s %6d ms %6d ms%n", name, first, millis[RUNS / 2]);
  }
}
