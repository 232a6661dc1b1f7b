package dev.weir.redis;

import dev.weir.fleet.Timeline;

/**
 * Where JVMs leave their reports. A report's time to live also tells its age on Redis's clock, so
 * JVMs whose clocks differ still agree on which of them are running.
 */
final class FleetKeys {
  static final int MOST_NODES = 256;
  static final int MOST_BYTES = 2 << 20;

  /** A JVM whose report is older than this is silent. */
  static final long SILENCE_MILLIS = 10_000;

  /** A report outlives its JVM, so that a restart leaves no hole in the timeline. */
  static final long REPORT_MILLIS = Timeline.SPAN_MILLIS;

  /**
   * The time to live of a stopped JVM's last report. It is shorter, so that a 1.0 console sees the
   * report as too old to be from a running JVM.
   */
  static final long LAST_REPORT_MILLIS = REPORT_MILLIS - SILENCE_MILLIS;

  private final String start;

  FleetKeys(String prefix, String app) {
    this.start = prefix + app + ":fleet:";
  }

  String members() {
    return start + "members";
  }

  String report(String member) {
    return start + "report:" + member;
  }

  String endpoints(String member) {
    return start + "endpoints:" + member;
  }

  String history() {
    return start + "history";
  }
}
