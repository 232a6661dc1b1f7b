package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A histogram of how long callers waited for Redis, time-outs included. */
public final class Latencies {
  private static final long[] BOUNDS =
      LongStream.of(250, 500, 1_000, 2_500, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000)
          .map(MICROSECONDS::toNanos)
          .toArray();

  private final LongAdder[] buckets =
      Stream.generate(LongAdder::new).limit(BOUNDS.length + 1L).toArray(LongAdder[]::new);
  private final LongAdder total = new LongAdder();

  Latencies() {}

  /** The upper bound of each bucket but the last, which has none. */
  public long[] boundsNanos() {
    return BOUNDS.clone();
  }

  /** The calls in each bucket alone. */
  public long[] counts() {
    return Stream.of(buckets).mapToLong(LongAdder::sum).toArray();
  }

  public long totalNanos() {
    return total.sum();
  }

  void record(long nanos) {
    int found = Arrays.binarySearch(BOUNDS, nanos);
    buckets[found < 0 ? -found - 1 : found].increment();
    total.add(nanos);
  }
}
