package dev.weir.bench.overload;

import java.util.concurrent.Semaphore;

/** A pool of connections that serves in order of arrival, and knows how busy it has been. */
final class Pool {
  private final int size;
  private final Semaphore free;
  private int held;
  private long heldNanos;
  private long countedUntil = System.nanoTime();

  Pool(int size) {
    this.size = size;
    free = new Semaphore(size, true);
  }

  void take() {
    free.acquireUninterruptibly();
    count(1);
  }

  void giveBack() {
    count(-1);
    free.release();
  }

  /** How long an average connection has been in use. */
  synchronized double busySeconds() {
    count(0);
    return heldNanos / 1e9 / size;
  }

  private synchronized void count(int change) {
    long now = System.nanoTime();
    heldNanos += held * (now - countedUntil);
    countedUntil = now;
    held += change;
  }
}
