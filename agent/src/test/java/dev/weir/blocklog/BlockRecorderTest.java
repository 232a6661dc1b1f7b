package dev.weir.blocklog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Clock;
import dev.weir.base.Durations;
import dev.weir.base.TestBed;
import dev.weir.it.harness.Await;
import dev.weir.rejections.Traced;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockRecorderTest {
  private static final List<List<String>> SAME_CLIENT =
      IntStream.range(0, 3_000).mapToObj(i -> BlockLogContract.texts("u" + i, "search")).toList();

  private int depth;
  private final TestBed bed = new TestBed();
  private boolean enabled = true;
  private BlockLog log;
  private BlockRecorder recorder;
  @TempDir Path dataDir;

  @BeforeEach
  void open() {
    BlockLimits limits = new BlockLimits(Durations.DAY, 1 << 30, () -> ZoneOffset.UTC, bed);
    log = new FileBlockLog(dataDir, "shop", limits, bed.health);
    recorder = new BlockRecorder(log, "web:1", () -> enabled, bed, bed.health);
  }

  @Test
  void repeatsWithinASecondAreOneRow() throws IOException {
    reject("ann");
    tickAfter(999);
    reject("ann");
    bed.advance(1);
    reject("ann");
    tickAfter(0);
    assertThat(counts()).containsExactly(2L);
    tickAfter(1_000);
    assertThat(counts()).containsExactly(1L, 2L);
    assertThat(recorder.written()).isEqualTo(3);
  }

  @Test
  void theSwitchStopsRecording() {
    enabled = false;
    reject("ann");
    tickAfter(10_000);
    assertThat(dataDir).isEmptyDirectory();
    assertThat(recorder.lost()).isZero();
  }

  @Test
  void aFullQueueCountsItsLossAndStillFolds() {
    IntStream.range(0, PendingRows.CAPACITY + 7).forEach(this::rejectClient);
    rejectClient(0);
    tickAfter(1_000);
    assertThat(recorder.lost()).isEqualTo(7);
    assertThat(recorder.written()).isEqualTo(PendingRows.CAPACITY + 1);
    assertThat(bed.health.problems()).singleElement().asString().contains("7 rejections");
    tickAfter(1_000);
    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void totalsAreExactWhileTheWriterRaces() throws Exception {
    List<String> texts = BlockLogContract.texts("ann", "search");
    Runnable flood =
        () ->
            IntStream.range(0, 100_000).forEach(i -> recorder.record(1, texts, false, Traced.NONE));
    List<Thread> threads = List.of(new Thread(flood), new Thread(flood));
    threads.forEach(Thread::start);
    while (threads.stream().anyMatch(Thread::isAlive)) {
      recorder.tick();
    }
    recorder.tick();
    assertThat(recorder.written()).isEqualTo(200_000);
  }

  @Test
  void aFolderThatCannotBeWrittenIsAnErrorUntilItCan() throws IOException {
    Path inTheWay = Files.createFile(dataDir.resolve("blocks-shop"));
    reject("ann");
    tickAfter(10_000);
    assertThat(recorder.lost()).isEqualTo(1);
    assertThat(bed.log()).singleElement().asString().contains("ERROR", "cannot write in");
    assertThat(bed.health.degraded()).isTrue();
    Files.delete(inTheWay);
    tickAfter(10_000);
    assertThat(bed.health.degraded()).isFalse();
  }

  @Test
  void anErrorInTheLogIsReportedOnceAndLosesOnlyItsOwnRows() throws IOException {
    AtomicBoolean broken = new AtomicBoolean(true);
    InvocationHandler faulty =
        (proxy, method, arguments) -> {
          if (broken.get()) {
            throw new NoClassDefFoundError("injected");
          }
          return method.invoke(log, arguments);
        };
    Object breakable =
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {BlockLog.class}, faulty);
    recorder = new BlockRecorder((BlockLog) breakable, "web:1", () -> true, bed, bed.health);
    for (int second = 0; second < 25; second++) {
      reject("ann");
      tickAfter(1_000);
    }
    assertThat(recorder.lost()).isEqualTo(25);
    assertThat(bed.log())
        .satisfiesExactly(
            line -> assertThat(line).contains("ERROR block log:", "injected"),
            line -> assertThat(line).contains("ERROR block log clean-up:", "injected"));

    broken.set(false);
    reject("ann");
    tickAfter(10_000);
    assertThat(counts()).containsExactly(1L);
    assertThat(bed.health.degraded()).isFalse();
  }

  @Test
  void closingWritesTheUnfinishedSecond() throws IOException {
    recorder.start();
    reject("ann");
    recorder.close();
    assertThat(counts()).containsExactly(1L);
  }

  @Test
  void aStackOverflowAtAnyStepLeavesNothingHeld() throws Exception {
    Thread deep = new Thread(null, this::rejectOnTheWayBack, "deep", 256 << 10);
    deep.start();
    deep.join();
    tickAfter(1_000);
    tickAfter(3_000);
    long before = recorder.written();

    IntStream.range(0, 5_000).forEach(this::rejectClient);
    tickAfter(1_000);

    assertThat(before).isPositive();
    assertThat(recorder.written()).isEqualTo(before + 5_000);
  }

  /** Each frame has a little more stack than the last, so the Error strikes at every depth. */
  private void rejectOnTheWayBack() {
    try {
      rejectOnTheWayBack();
    } catch (StackOverflowError expected) {
      // The frames above go on.
    }
    recorder.record(
        TestBed.START, SAME_CLIENT.get(depth++ % SAME_CLIENT.size()), false, Traced.NONE);
  }

  @Test
  void neitherAnErrorNorAnInterruptEndsTheWriter() {
    AtomicInteger faults = new AtomicInteger();
    Clock faulty =
        new Clock() {
          @Override
          public long millis() {
            if (faults.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
              Thread.currentThread().interrupt();
              throw new OutOfMemoryError("injected");
            }
            return bed.millis();
          }
        };
    recorder = new BlockRecorder(log, "web:1", () -> true, faulty, bed.health);
    faults.set(3);
    recorder.start();
    Await.until(() -> faults.get() == 0, () -> "The writer has ended");

    reject("ann");
    bed.advance(1_000);
    Await.until(() -> recorder.written() == 1, () -> "The writer has ended");
    recorder.close();

    assertThat(bed.health.degraded()).isFalse();
  }

  private void reject(String user) {
    recorder.record(bed.millis(), BlockLogContract.texts(user, "search"), false, Traced.NONE);
  }

  private void rejectClient(int client) {
    List<String> texts = new ArrayList<>(BlockLogContract.texts("ann", "search"));
    texts.set(BlockRow.Field.IP.index(), "10.0." + client / 256 + "." + client % 256);
    recorder.record(bed.millis(), texts, false, Traced.NONE);
  }

  private void tickAfter(long millis) {
    bed.advance(millis);
    recorder.tick();
  }

  private List<Long> counts() throws IOException {
    return log.rows(new BlockQuery()).stream().map(row -> row.count).toList();
  }
}
