package dev.weir.runtime;

import dev.weir.base.Threads;
import dev.weir.redis.FleetPublisher;

/** Sends a JVM's reports for as long as it runs, and then says that it has stopped. */
final class Reporting {
  private static final String JOB = "fleet publisher";
  private static final long LAST_WAIT_MILLIS = 2_000;
  private static final long DRAINING_MILLIS = 100;

  private final FleetPublisher publisher;
  private final Housekeeping background;
  private final Thread atExit = Threads.daemon("fleet-exit", this::exit);

  Reporting(FleetPublisher publisher, Housekeeping background) {
    this.publisher = publisher;
    this.background = background;
    background.every(FleetPublisher.EVERY_MILLIS, JOB, publisher::publish);
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  /** Call before the background stops. */
  void close() {
    Runtime.getRuntime().removeShutdownHook(atExit);
    background.once(JOB, publisher::leave);
  }

  private void exit() {
    background.runNow(publisher.cutOff() ? 0 : LAST_WAIT_MILLIS, JOB, publisher::leave);
    // The app's own hooks may still be finishing its last requests.
    background.every(DRAINING_MILLIS, JOB, publisher::publish);
  }
}
