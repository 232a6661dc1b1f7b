package dev.weir.limit;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The time of each permit in use, oldest first, in a ring. A receipt is its permits' time. */
final class SlidingWindow extends Meter {
  private long[] ring = new long[1];
  private int head;
  private int size;

  @Override
  void elapse(Quota quota, long now) {
    // After the clock steps back, calls from its future count as made now.
    for (int i = size - 1; i >= 0 && ring[slot(i)] > now; i--) {
      ring[slot(i)] = now;
    }
    while (size > 0 && now - ring[head] >= quota.windowMillis) {
      head = slot(1);
      size--;
    }
  }

  @Override
  public boolean mayBeAhead(Quota quota, long now) {
    return size > 0 && now < ring[slot(size - 1)];
  }

  @Override
  public long used() {
    return size;
  }

  @Override
  long untilFree(Quota quota, long amount, long now) {
    return ring[slot((int) (size + amount - 1 - quota.capacity))] + quota.windowMillis - now;
  }

  @Override
  public long take(Quota quota, long amount, @Nullable Holder holder, long now) {
    insert(quota, size, (int) amount, now);
    return now;
  }

  /** More permits are taken only up to the limit, as each needs room. */
  @Override
  public void correct(Quota quota, long receipt, long change, long now) {
    int end = size;
    while (end > 0 && ring[slot(end - 1)] > receipt) {
      end--;
    }
    int start = end;
    while (start > 0 && end - start < -change && ring[slot(start - 1)] == receipt) {
      start--;
    }
    if (start < end) {
      for (int i = end; i < size; i++) {
        ring[slot(i - end + start)] = ring[slot(i)];
      }
      size -= end - start;
    } else if (change > 0 && size < quota.capacity && now - receipt < quota.windowMillis) {
      insert(quota, end, (int) Math.min(change, quota.capacity - size), Math.min(receipt, now));
    }
  }

  private void insert(Quota quota, int at, int count, long time) {
    if (size + count > ring.length) {
      long[] larger = new long[(int) Math.max(size + count, Math.min(2L * size, quota.capacity))];
      for (int i = 0; i < size; i++) {
        larger[i] = ring[slot(i)];
      }
      ring = larger;
      head = 0;
    }
    for (int i = size + count - 1; i >= at; i--) {
      ring[slot(i)] = i < at + count ? time : ring[slot(i - count)];
    }
    size += count;
  }

  @Override
  public long resetAt(Quota quota, long now) {
    return size == 0 ? now : ring[slot(size - 1)] + quota.windowMillis;
  }

  @Override
  void freeAll() {
    size = 0;
  }

  @Override
  void saveUse(ByteBuffer out) {
    out.putInt(size);
    for (int i = 0; i < size; i++) {
      out.putLong(ring[slot(i)]);
    }
  }

  @Override
  void loadUse(ByteBuffer in) {
    size = in.getInt();
    head = 0;
    ring = new long[size + 1];
    for (int i = 0; i < size; i++) {
      ring[i] = in.getLong();
    }
  }

  @Override
  public boolean mustGrow() {
    return size == ring.length;
  }

  @Override
  public int bytes() {
    return 64 + Long.BYTES * ring.length;
  }

  private int slot(int index) {
    int slot = head + index;
    return slot < ring.length ? slot : slot - ring.length;
  }
}
