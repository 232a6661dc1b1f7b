package dev.weir.redis;

import dev.weir.base.Log;
import dev.weir.base.Threads;
import dev.weir.redis.client.Redis;
import dev.weir.store.Store;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** How many keys match a pattern. They are counted on a thread of its own, only when asked for. */
final class KeyCount {
  /** A count scans the whole database, so the next waits this many times as long. */
  private static final int REST_FACTOR = 20;

  private static final long MIN_REST_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Redis redis;
  private final String pattern;
  private final long patienceNanos;
  private final Log log;
  private final AtomicReference<CountDownLatch> counting =
      new AtomicReference<>(new CountDownLatch(0));
  private volatile long dueAt = System.nanoTime();
  private volatile long count = Store.UNKNOWN;
  private volatile boolean failing;

  KeyCount(Redis redis, String pattern, long patienceNanos, Log log) {
    this.redis = redis;
    this.pattern = pattern;
    this.patienceNanos = patienceNanos;
    this.log = log;
  }

  /** The latest count. A caller that starts a new one waits a moment for it. */
  long get() {
    CountDownLatch last = counting.get();
    CountDownLatch next = new CountDownLatch(1);
    if (last == null
        || last.getCount() > 0
        || System.nanoTime() - dueAt < 0
        || !counting.compareAndSet(last, next)) {
      return count;
    }
    Threads.daemon("redis-key-count", () -> recount(next)).start();
    try {
      next.await(patienceNanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return count;
  }

  private void recount(CountDownLatch done) {
    long start = System.nanoTime();
    try {
      AtomicLong found = new AtomicLong();
      redis.scan(pattern, key -> found.incrementAndGet());
      count = found.get();
      failing = false;
    } catch (Throwable e) {
      count = Store.UNKNOWN;
      if (!failing) {
        failing = true;
        log.warn("cannot count the keys in Redis, so their number is unknown: " + e);
      }
    } finally {
      long end = System.nanoTime();
      dueAt = end + Math.max(MIN_REST_NANOS, REST_FACTOR * (end - start));
      done.countDown();
    }
  }
}
