package dev.weir.limit;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The permits of one key that await their outcome. Each stops waiting at a time of its own, since
 * the JVM that took it may be killed and never say how the call ended.
 */
final class PendingPermits {
  private static final long[] NONE = {};
  private static final int USUAL_CAPACITY = 2;

  /** When each stops waiting, earliest first. */
  private long[] ends = NONE;

  private int size;

  /** Permits in a file whose own times are lost: 1.0 wrote the slot, or it had no room for them. */
  private int unnamed;

  /** When all of those stop waiting, or 0 if that is not yet known. */
  private long unnamedEnd;

  int count() {
    return size + unnamed;
  }

  /** Drops those whose time has come. The meter has been advanced to {@code now}. */
  void expire(Meter meter, Quota quota, long now) {
    int expired = 0;
    while (expired < size && ends[expired] <= now) {
      expired++;
    }
    remove(0, expired);
    if (unnamed > 0) {
      if (unnamedEnd == 0) {
        long reset = meter.resetAt(quota, now);
        unnamedEnd = Math.min(reset, quota.pendingUntil(reset, now));
      }
      unnamed = unnamedEnd <= now ? 0 : (int) Math.min(unnamed, meter.used());
    }
  }

  void add(long end) {
    if (size == ends.length) {
      ends = Arrays.copyOf(ends, Math.max(USUAL_CAPACITY, 2 * size));
    }
    int at = size;
    for (; at > 0 && ends[at - 1] > end; at--) {
      ends[at] = ends[at - 1];
    }
    ends[at] = end;
    size++;
  }

  /** A permit that has expired or was cleared is not found, and takes no other with it. */
  void settle(long end, long now) {
    int found = Arrays.binarySearch(ends, 0, size, end);
    if (found >= 0) {
      remove(found, 1);
    } else if (end > now && unnamed > 0) {
      unnamed--;
    }
  }

  private void remove(int from, int count) {
    if (count == 0) {
      return;
    }
    System.arraycopy(ends, from + count, ends, from, size - from - count);
    size -= count;
    if (size == 0 && ends.length > USUAL_CAPACITY) {
      ends = NONE;
    }
  }

  /** Writes as many times as there is room for. The rest will share the latest. */
  void saveTimes(ByteBuffer out) {
    int room = (out.remaining() - Long.BYTES - 1) / Long.BYTES;
    int named = Math.min(size, Math.min(room, Byte.MAX_VALUE));
    long shared = Math.max(unnamed > 0 ? unnamedEnd : 0, named < size ? ends[size - 1] : 0);
    out.putLong(shared).put((byte) named);
    for (int i = 0; i < named; i++) {
      out.putLong(ends[i]);
    }
  }

  void loadCount(int count) {
    unnamed = count;
  }

  /** Follows {@link #loadCount}. 1.0 leaves zeros here, which read as no times. */
  void loadTimes(ByteBuffer in) {
    unnamedEnd = in.getLong();
    for (int named = in.get(); named > 0; named--) {
      add(in.getLong());
      unnamed--;
    }
  }
}
