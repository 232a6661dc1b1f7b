package dev.weir.blocklog;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.base.Threads;
import dev.weir.rejections.Blocked;
import dev.weir.rejections.Traced;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes rejections from request threads, and writes them to the block log once a second. */
public final class BlockRecorder {
  private static final int BATCH = 200;
  private static final long TIDY_MILLIS = 10_000;
  private static final long LAST_WRITE_MILLIS = 3_000;

  /** How long after a second ends its rows are written, so that late ones are included. */
  private static final long GRACE_MILLIS = 20;

  private final PendingRows pending = new PendingRows();

  private final FloodGuard floods = new FloodGuard();
  private final LongAdder written = new LongAdder();
  private final LongAdder failed = new LongAdder();
  private final AtomicLong overflowed = new AtomicLong();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread writer = Threads.daemon("block-log", this::run);
  private final Thread atExit = Threads.daemon("block-log-exit", this::finish);
  private final BlockLog log;
  private final String node;
  private final BooleanSupplier enabled;
  private final Clock clock;
  private final Layer writes;
  private final Layer tidying;
  private final Layer queue;
  private long overflowSeen;
  private long tidied;

  /** Records nothing while {@code enabled} says false. */
  public BlockRecorder(
      BlockLog log, String node, BooleanSupplier enabled, Clock clock, Health health) {
    this.log = log;
    this.node = node;
    this.enabled = enabled;
    this.clock = clock;
    writes = health.layer("block log");
    tidying = health.layer("block log clean-up");
    queue = health.layer("block log queue");
    // The first tidy waits, since a JDBC driver must not load before the app has set up logging.
    tidied = clock.millis();
  }

  public void start() {
    writer.start();
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  /**
   * Queues a rejection, on the request's thread. If several rules refused one call, this is called
   * for each, and the first call records them all.
   */
  public void record(Blocked blocked) {

    List<Blocked> together = blocked.together();
    if (!together.get(0).equals(blocked)) {
      return;
    }
    List<String> texts = new ArrayList<>(BlockRow.FIELDS);
    for (Blocked each : together) {
      Collections.addAll(
          texts,
          node,
          each.rule,
          each.reason.toString(),
          each.limit,
          blocked.endpoint(),
          blocked.path(),
          blocked.user(),
          blocked.address(),
          each.key);
    }
    PendingRow row = record(blocked.time, texts, blocked.shadow, blocked.call());
    if (row != null) {
      row.takeRepeatsOf(blocked);
    }
  }

  @Nullable PendingRow record(long time, List<String> texts, boolean shadow, Traced call) {
    if (!enabled.getAsBoolean()) {
      return null;
    }
    PendingRow row = pending.add(time, texts, shadow, call);
    if (row == null) {
      overflowed.addAndGet(texts.size() / BlockRow.FIELDS);
    }
    return row;
  }

  /** Rejections that reached the log. */
  public long written() {
    return written.sum();
  }

  /** Rejections that found the queue full or the log broken. */
  public long lost() {
    return overflowed.get() + failed.sum();
  }

  /** Writes what is pending, waiting a few seconds at most. The log stays open. */
  public void close() {
    Runtime.getRuntime().removeShutdownHook(atExit);
    finish();
  }

  void tick() {
    long now = clock.millis();
    writeAllBut(now / Durations.SECOND, now);
    long overflow = overflowed.get();
    if (overflow > overflowSeen) {
      queue.failed("full; " + overflow + " rejections since start are missing from reports");
    } else {
      queue.recovered();
    }
    overflowSeen = overflow;
    if (Math.abs(now - tidied) >= TIDY_MILLIS) {
      tidied = now;
      tidy();
    }
  }

  private void run() {
    while (closing.getCount() > 0) {
      try {
        if (!closing.await(untilNextSecond(), TimeUnit.MILLISECONDS)) {
          tick();
        }
      } catch (InterruptedException ignored) {
        // Some containers interrupt every thread that they did not start. Only closing ends this.
      } catch (Throwable e) {
        report(e);
      }
    }
    writeAllBut(Long.MIN_VALUE, clock.millis());
    write(floods.drain());
  }

  private void report(Throwable thrown) {
    try {
      writes.failed("rejections are not recorded", thrown);
    } catch (Throwable ignored) {
      // Out of memory. If this escaped, nothing would ever be written again.
    }
  }

  private long untilNextSecond() {
    return Durations.SECOND - Math.floorMod(clock.millis() - GRACE_MILLIS, Durations.SECOND);
  }

  private void finish() {
    closing.countDown();
    try {
      writer.join(LAST_WRITE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void writeAllBut(long second, long now) {
    write(floods.filter(SameCalls.keptApart(pending.takeAllBut(second)), now));
  }

  /** A failed write is never repeated: it may have gone through, and would then count twice. */
  private void write(List<BlockRow> rows) {
    boolean working = true;
    for (Iterator<BlockRow> rest = rows.iterator(); rest.hasNext(); ) {
      List<BlockRow> batch = new ArrayList<>();
      while (rest.hasNext() && batch.size() < BATCH) {
        batch.addAll(rest.next().perRule());
      }
      working = working && append(batch);
      (working ? written : failed).add(batch.stream().mapToLong(row -> row.count).sum());
    }
  }

  private boolean append(List<BlockRow> rows) {
    try {
      log.append(rows);
      writes.recovered();
      return true;
    } catch (Throwable e) {
      writes.failed("rejections are not recorded: " + describe(e));
      return false;
    }
  }

  private void tidy() {
    try {
      log.tidy();
      tidying.recovered();
    } catch (Throwable e) {
      tidying.failed("old rows are not dropped: " + describe(e));
    }
    if (writes.failing()) {
      append(Collections.emptyList());
    }
  }

  private static String describe(Throwable e) {
    return e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString();
  }
}
