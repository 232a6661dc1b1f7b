package dev.weir.store.file;

import dev.weir.limit.Counter;
import dev.weir.limit.Meter;
import dev.weir.limit.Quota;
import dev.weir.store.Charge;
import dev.weir.store.EvictionRank;
import dev.weir.store.Meters;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The hash table in a locked counts file, seen one bucket at a time.
 *
 * <p>A bucket is one page of 16 slots. A slot is written by one system call and never spans two
 * pages, so a process that is killed leaves it old or new, never torn.
 */
final class Buckets {
  static final int SLOTS = 16;
  static final int ABSENT = -1;

  private static final int SLOT_BYTES = FileHeader.PAGE / SLOTS;
  private static final int RULE = 0;
  private static final int COUNTER = 8;
  private static final int KEY = 16;
  private static final int FREE_AT = 24;
  private static final int BANNED_UNTIL = 32;
  private static final int RANK = 40;
  private static final int METER = 41;
  private static final int METER_BYTES = SLOT_BYTES - METER - Integer.BYTES;

  private final Pages pages;
  private final Hashes hashes;
  private final Path path;
  final FileHeader header;

  /** A meter's bytes, then zeros for what a slot has no room for, as for what 1.0 leaves out. */
  private final byte[] loading = new byte[2 * SLOT_BYTES];

  private final byte[] saving = new byte[SLOT_BYTES];
  private ByteBuffer page = ByteBuffer.allocate(0);
  private long pageAt;
  private long counterHash;
  private long keyHash;

  Buckets(RandomAccessFile file, Path path, FileHeader header) {
    this.pages = new Pages(file);
    this.hashes = new Hashes(header.salt);
    this.path = path;
    this.header = header;
  }

  /** See {@link Pages#forget}. */
  void forgetPages() {
    pages.forget();
  }

  /** Turns to a bucket. Throws StoreException if it is damaged. */
  void read(int bucket) throws IOException {
    turnTo(bucket);
    checkAll();
  }

  /** Turns to the charge's bucket, and returns its slot there, or {@link #ABSENT}. */
  int find(Charge charge) throws IOException {
    counterHash = hashes.ofName(charge.quota.counter.identity);
    keyHash = hashes.ofKey(charge.key);
    turnTo((int) (((counterHash + keyHash) & Long.MAX_VALUE) % header.buckets));
    for (int slot = 0; slot < SLOTS; slot++) {
      if (field(slot, KEY) == keyHash && field(slot, COUNTER) == counterHash) {
        check(slot);
        return slot;
      }
    }
    // The key may be missing only because its slot is damaged.
    checkAll();
    return ABSENT;
  }

  /** The meter in a slot; a new one if that is {@link #ABSENT}. */
  Meter meter(int slot, Counter counter) {
    Meter meter = counter.algorithm.newMeter();
    if (slot != ABSENT) {
      System.arraycopy(page.array(), slot * SLOT_BYTES + METER, loading, 0, METER_BYTES);
      meter.load(ByteBuffer.wrap(loading));
    }
    return meter;
  }

  /** Stores the meter of the charge that was last looked for. */
  void write(int slot, Quota quota, Meter meter, long now) throws IOException {
    long banLeft = Meters.banLeft(meter, now);
    Arrays.fill(saving, (byte) 0);
    ByteBuffer out = ByteBuffer.wrap(saving, 0, SLOT_BYTES - Integer.BYTES);
    out.putLong(hashes.ofName(quota.counter.ruleId)).putLong(counterHash).putLong(keyHash);
    out.putLong(meter.idle(now) ? 0 : meter.resetAt(quota, now));
    out.putLong(banLeft == 0 ? 0 : now + banLeft).put((byte) EvictionRank.inUse(meter));
    meter.save(out);
    Checksums.seal(saving);
    pages.write(at(slot), saving);
  }

  void erase(int slot) throws IOException {
    pages.write(at(slot), new byte[SLOT_BYTES]);
  }

  boolean isEmpty(int slot) {
    return ruleHash(slot) == 0;
  }

  long ruleHash(int slot) {
    return field(slot, RULE);
  }

  long keyHash(int slot) {
    return field(slot, KEY);
  }

  int rank(int slot, long now) {
    if (field(slot, BANNED_UNTIL) > now) {
      return EvictionRank.BANNED;
    }
    return field(slot, FREE_AT) > now ? page.get(slot * SLOT_BYTES + RANK) : EvictionRank.EXPIRED;
  }

  /** An empty slot, or else the one of lowest rank; among equals, the one that expires first. */
  int cheapest(long now) {
    int best = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
      // An idle key still knows its last window, which matters if the clock steps back.
      if (isEmpty(slot)) {
        return slot;
      }
      int order = Integer.compare(rank(slot, now), rank(best, now));
      if (order < 0 || (order == 0 && field(slot, FREE_AT) < field(best, FREE_AT))) {
        best = slot;
      }
    }
    return best;
  }

  private void turnTo(int bucket) throws IOException {
    pageAt = (bucket + 1L) * FileHeader.PAGE;
    page = pages.read(pageAt);
  }

  private void checkAll() {
    for (int slot = 0; slot < SLOTS; slot++) {
      check(slot);
    }
  }

  private void check(int slot) {
    if (!isEmpty(slot) && !Checksums.holds(page.array(), slot * SLOT_BYTES, SLOT_BYTES)) {
      throw FileHeader.damaged(path, "the count at byte " + at(slot) + " fails its checksum");
    }
  }

  private long field(int slot, int offset) {
    return page.getLong(slot * SLOT_BYTES + offset);
  }

  private long at(int slot) {
    return pageAt + (long) slot * SLOT_BYTES;
  }
}
