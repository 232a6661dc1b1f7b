package com.acme.shop;

import java.util.concurrent.Semaphore;

/** Stands in for a database behind a small pool of connections, which every page shares. */
final class Database {
  private static final int CONNECTIONS = 10;

  private final Semaphore pool = new Semaphore(CONNECTIONS, true);

  /** Waits for a connection, and then holds it for so long. */
  void query(long millis) {
    pool.acquireUninterruptibly();
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      pool.release();
    }
  }
}
