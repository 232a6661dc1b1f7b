package dev.weir.redis.client;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait to be written to one master. Any thread may add, and one thread takes.
 *
 * <p>A call joins, and is counted, in one atomic step. So a thread of the app's never waits here,
 * and one that is starved of a carrier or overflows its stack leaves nothing half done.
 */
final class CallQueue {
  static final int CAPACITY = 16_384;

  private final AtomicReference<@Nullable Entry> newest = new AtomicReference<>();
  private volatile @Nullable Thread sleeper;

  /** How many calls the sleeper waits for. */
  private volatile int awaited;

  /** False if the queue is full. */
  boolean offer(QueuedCall call) {
    Entry entry;
    do {
      entry = new Entry(call, newest.get());
      if (entry.position > CAPACITY) {
        return false;
      }
    } while (!newest.compareAndSet(entry.older, entry));
    if (entry.position >= awaited) {
      LockSupport.unpark(sleeper);
    }
    return true;
  }

  boolean isEmpty() {
    return newest.get() == null;
  }

  int size() {
    Entry last = newest.get();
    return last == null ? 0 : last.position;
  }

  /** Moves every call to the end of the list, oldest first. */
  void drainTo(List<QueuedCall> calls) {
    int first = calls.size();
    for (Entry entry = newest.getAndSet(null); entry != null; entry = entry.older) {
      calls.add(entry.call);
    }
    Collections.reverse(calls.subList(first, calls.size()));
  }

  /** Waits this long at most, until there are so many calls or the thread is unparked. */
  void await(int calls, long nanos) {
    awaited = calls;
    sleeper = Thread.currentThread();
    if (size() < calls) {
      LockSupport.parkNanos(this, nanos);
    }
    sleeper = null;
  }

  private static final class Entry {
    final QueuedCall call;
    final @Nullable Entry older;
    final int position;

    Entry(QueuedCall call, @Nullable Entry older) {
      this.call = call;
      this.older = older;
      this.position = older == null ? 1 : older.position + 1;
    }
  }
}
