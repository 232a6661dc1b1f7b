package dev.weir.stats;

import dev.weir.base.Latch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The busiest keys, in fixed space and whatever the store.
 *
 * <p>A key may sit in one of four slots, where its counts are exact. A key that finds them all
 * taken wears the lightest down, and takes its slot in the end. Only one such call in sixteen does
 * that work, so that among thousands of quiet keys a call costs four comparisons and no write.
 */
public final class BusyKeys {
  private static final int SLOTS = 512;
  private static final int WAYS = 4;
  private static final int SAMPLE = 16;
  private static final int SHOWN = 10;
  private static final long HALF_LIFE_MILLIS = 60_000;

  /** Read without a lock, as a hint: 0 for a free slot. The slot's own key decides. */
  private final int[] hashes = new int[SLOTS];

  private final Slot[] slots =
      IntStream.range(0, SLOTS).mapToObj(i -> new Slot()).toArray(Slot[]::new);
  private long agedAt;

  public void count(String key, int allowed, int rejected) {
    if (mayCount(key)) {
      add(key, allowed, rejected);
    }
  }

  /** False for most calls of a quiet key, which then need no {@link #add}. */
  public boolean mayCount(String key) {
    int mixed = mix(key);
    int hash = mixed | 1;
    int first = (mixed >>> 16) & (SLOTS - WAYS);
    // The slots fill in order and stay taken, so if any is free, the last is.
    int last = hashes[first + 3];
    return hashes[first] == hash
        || hashes[first + 1] == hash
        || hashes[first + 2] == hash
        || last == hash
        || last == 0
        || (ThreadLocalRandom.current().nextInt() & (SAMPLE - 1)) == 0;
  }

  public void add(String key, int allowed, int rejected) {
    int mixed = mix(key);
    int hash = mixed | 1;
    int first = (mixed >>> 16) & (SLOTS - WAYS);
    for (int i = first; i < first + WAYS; i++) {
      if ((hashes[i] == hash || hashes[i] == 0) && add(i, hash, key, allowed, rejected)) {
        return;
      }
    }
    if (allowed >= 0) {
      challenge(first, hash, key, allowed, rejected);
    }
  }

  private static int mix(String key) {
    return key.hashCode() * 0x9E3779B9;
  }

  private boolean add(int index, int hash, String key, int allowed, int rejected) {
    Slot slot = slots[index];
    slot.lock();
    try {
      if (hashes[index] == 0) {
        hashes[index] = hash;
        slot.key = key;
      }
      boolean mine = slot.key.equals(key);
      if (mine) {
        slot.allowed = Math.max(0, slot.allowed + allowed);
        slot.rejected += rejected;
        slot.weight++;
      }
      slot.unlock();
      return mine;
    } catch (Throwable e) {
      slot.state = Latch.FREE;
      throw e;
    }
  }

  private void challenge(int first, int hash, String key, int allowed, int rejected) {
    int lightest = first;
    for (int i = first + 1; i < first + WAYS; i++) {
      lightest = slots[i].weight < slots[lightest].weight ? i : lightest;
    }
    Slot slot = slots[lightest];
    if (slot.tryLock()) {
      slot.weight -= SAMPLE;
      if (slot.weight <= 0) {
        hashes[lightest] = hash;
        slot.key = key;
        slot.allowed = allowed;
        slot.rejected = rejected;
        slot.weight = SAMPLE;
        slot.allowedTaken = 0;
        slot.rejectedTaken = 0;
      }
      slot.state = Latch.FREE;
    }
  }

  /** Lets keys that were busy long ago give way. */
  public void age(long now) {
    if (Math.abs(now - agedAt) >= HALF_LIFE_MILLIS) {
      agedAt = now;
      for (Slot slot : slots) {
        slot.lock();
        slot.weight /= 2;
        slot.state = Latch.FREE;
      }
    }
  }

  public List<Stats.Key> top() {
    List<Stats.Key> keys = new ArrayList<>();
    for (Slot slot : slots) {
      slot.lock();
      try {
        keys.add(new Stats.Key(slot.key, slot.allowed, slot.rejected));
      } finally {
        slot.state = Latch.FREE;
      }
    }
    return keys.stream()
        .filter(key -> key.calls() > 0)
        .sorted(Comparator.comparingLong(Stats.Key::calls).reversed())
        .limit(SHOWN)
        .collect(Collectors.toList());
  }

  /** What each key has gained since this was last asked. */
  public List<Stats.Key> takeGains() {
    List<Stats.Key> gains = new ArrayList<>();
    for (Slot slot : slots) {
      slot.lock();
      try {
        long allowed = slot.allowed - slot.allowedTaken;
        long rejected = slot.rejected - slot.rejectedTaken;
        if (allowed != 0 || rejected != 0) {
          gains.add(new Stats.Key(slot.key, allowed, rejected));
          slot.allowedTaken = slot.allowed;
          slot.rejectedTaken = slot.rejected;
        }
      } finally {
        slot.state = Latch.FREE;
      }
    }
    return gains;
  }

  private static final class Slot extends Latch {
    String key = "";
    long allowed;
    long rejected;
    long weight;
    long allowedTaken;
    long rejectedTaken;
  }
}
