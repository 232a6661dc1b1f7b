package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Durations;
import dev.weir.limit.Algorithm;
import dev.weir.limit.EachRate;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.memory.MemoryStore;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;

/** Threads race for the same permits, while tables grow and shrink and the rules are replaced. */
class ContentionTest extends EngineFixture {
  private static final int THREADS = 4;
  private static final int WINDOWS = 4;

  private final MemoryStore store = new MemoryStore(64 << 20, bed, bed.health);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  ContentionTest() {
    engine = new Engine(store, bed, bed.health);
  }

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @ParameterizedTest
  @EachRate
  void hotKeyGetsExactlyItsLimit(Algorithm algorithm) throws Exception {
    rules("uri: /a, limit: 100000/min, algorithm: " + algorithm);
    race(1, 50_000, 100_000);
  }

  @ParameterizedTest
  @EachRate
  void eachOfManyKeysGetsExactlyItsLimit(Algorithm algorithm) throws Exception {
    rules("uri: /a, limit: 9/min, algorithm: " + algorithm);
    race(5_000, 5, 9);
  }

  private void race(int keys, int triesEach, int limit) throws Exception {
    for (int window = 0; window < WINDOWS; window++) {
      AtomicIntegerArray admitted = raceOnce(keys, triesEach);
      assertThat(IntStream.range(0, keys).map(admitted::get).distinct()).containsExactly(limit);
      bed.advance(Durations.MINUTE);
    }
    long allowed = (long) WINDOWS * keys * limit;
    assertThat(engine.totalAllowed()).isEqualTo(allowed);
    assertThat(engine.outcomes().get("/a").allowed()).isEqualTo(allowed);
    assertThat(engine.totalRejected())
        .isEqualTo((long) WINDOWS * keys * THREADS * triesEach - allowed);
  }

  private AtomicIntegerArray raceOnce(int keys, int triesEach) throws Exception {
    AtomicIntegerArray admitted = new AtomicIntegerArray(keys);
    AtomicBoolean over = new AtomicBoolean();
    CyclicBarrier start = new CyclicBarrier(THREADS);
    Future<?> upsets = CompletableFuture.runAsync(() -> upsetUntil(over), threads);
    try {
      List<Future<Object>> callers =
          threads.invokeAll(
              Collections.nCopies(
                  THREADS,
                  () -> {
                    start.await();
                    callEach(admitted, triesEach);
                    return null;
                  }));
      for (Future<Object> caller : callers) {
        caller.get();
      }
    } finally {
      over.set(true);
    }
    upsets.get();
    return admitted;
  }

  private void callEach(AtomicIntegerArray admitted, int tries) {
    FakeCall call = new FakeCall("/a");
    for (int key = 0; key < admitted.length(); key++) {
      call.from("10.0." + key / 256 + "." + key % 256);
      for (int i = 0; i < tries; i++) {
        if (!call.again().through(engine).rejected()) {
          admitted.incrementAndGet(key);
        }
      }
    }
  }

  private void upsetUntil(AtomicBoolean over) {
    while (!over.get()) {
      store.cleanUp();
      engine.publish(Snapshot.of(engine.snapshot().config));
      Thread.yield();
    }
  }
}
