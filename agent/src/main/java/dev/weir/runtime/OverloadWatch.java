package dev.weir.runtime;

import dev.weir.base.Health;
import dev.weir.engine.Engine;
import dev.weir.overload.Overload;
import dev.weir.rule.Mode;

/** Runs overload protection on a thread of its own, from when it is first switched on. */
final class OverloadWatch {
  private final Engine engine;

  /** Apart, since a slow job beside it would pass for a pause of the JVM. */
  private final Housekeeping thread;

  private boolean started;

  OverloadWatch(Engine engine, Health health) {
    this.engine = engine;
    this.thread = new Housekeeping("overload", health);
  }

  /** Call it whenever the rules have changed. */
  synchronized void follow() {
    if (!started && engine.snapshot().overload.mode != Mode.OFF) {
      started = true;
      thread.every(Overload.TICK_MILLIS, "overload watch", engine::reviewOverload);
    }
  }

  synchronized void stop() {
    started = true;
    thread.stop();
    engine.stopOverload();
  }
}
