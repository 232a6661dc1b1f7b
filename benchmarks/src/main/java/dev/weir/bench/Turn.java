package dev.weir.bench;

import org.openjdk.jmh.util.SampleBuffer;

/** One caller's questions until a deadline, one after another, and how long each took. */
final class Turn {
  final SampleBuffer nanos = new SampleBuffer();

  private final String[] keys;
  private final long end;
  private int next;
  private long askedAt = System.nanoTime();

  /** It goes round the keys, starting at index {@code first}. */
  Turn(String[] keys, int first, long end) {
    this.keys = keys;
    this.next = first;
    this.end = end;
  }

  boolean isOver() {
    return askedAt - end >= 0;
  }

  String nextKey() {
    return keys[next++ % keys.length];
  }

  void answered(boolean passed) {
    if (!passed) {
      throw new IllegalStateException("a call within the limit was refused, or was not counted");
    }
    long now = System.nanoTime();
    nanos.add(now - askedAt);
    askedAt = now;
  }
}
