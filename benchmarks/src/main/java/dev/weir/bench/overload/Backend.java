package dev.weir.bench.overload;

import java.util.concurrent.locks.LockSupport;

/** What the shop's pages wait for: two databases, a partner and the processor. */
final class Backend {
  /** A step takes about 2 ns. Counting steps keeps the work the same however busy the cores are. */
  private static final int STEPS_PER_MILLI = 500_000;

  final Pool pool = new Pool(Shop.CONNECTIONS);
  volatile double databaseSlowness = 1;
  volatile double partnerSlowness = 1;
  volatile boolean filterConnects;

  private final Pool stockPool = new Pool(Shop.STOCK_CONNECTIONS);
  private final double scale;

  Backend(double scale) {
    this.scale = scale;
  }

  void query(Page page) {
    double millis = page.millis * databaseSlowness;
    if (filterConnects) {
      pause(millis);
    } else {
      hold(pool, millis);
    }
  }

  void queryStock() {
    hold(stockPool, Page.STOCK.millis);
  }

  void askPartner() {
    pause(Page.SHIPPING.millis * partnerSlowness);
  }

  long compute() {
    long steps = (long) (Page.THUMBNAIL.millis * scale * STEPS_PER_MILLI);
    long bits = 1;
    for (long step = 0; step < steps; step++) {
      bits ^= bits << 13;
      bits ^= bits >>> 7;
      bits ^= bits << 17;
    }
    return bits;
  }

  /** Parks, because sleep rounds to whole milliseconds. */
  void pause(double millis) {
    long end = System.nanoTime() + (long) (millis * scale * 1e6);
    while (System.nanoTime() < end) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  private void hold(Pool from, double millis) {
    from.take();
    try {
      pause(millis);
    } finally {
      from.giveBack();
    }
  }
}
