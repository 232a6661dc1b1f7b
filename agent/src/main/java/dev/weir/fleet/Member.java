package dev.weir.fleet;

/** A JVM of the last hour: its latest report, and whether that still holds. */
public final class Member {
  /** What is known of a JVM now. */
  public enum Presence {
    RUNNING,
    /** It runs, but has had no valid rules file. */
    UNPROTECTED,
    /** It stopped reporting without saying so: it is frozen, killed or cut off. */
    SILENT,
    STOPPED,
    /** It ran when Redis could last be read. */
    UNKNOWN
  }

  public final NodeReport report;
  public final Presence state;

  /** How old the report is, whatever that JVM's clock says. */
  public final long ageMillis;

  /** {@code heard} says whether the report is a recent one. */
  public Member(NodeReport report, boolean heard, long ageMillis) {
    this(report, stateOf(report, heard), ageMillis);
  }

  private Member(NodeReport report, Presence state, long ageMillis) {
    this.report = report;
    this.state = state;
    this.ageMillis = ageMillis;
  }

  private static Presence stateOf(NodeReport report, boolean heard) {
    if (report.stopped) {
      return Presence.STOPPED;
    }
    if (!heard) {
      return Presence.SILENT;
    }
    return report.unprotected ? Presence.UNPROTECTED : Presence.RUNNING;
  }

  /** Whether it is running and its report is recent. */
  public boolean live() {
    return state == Presence.RUNNING || state == Presence.UNPROTECTED;
  }

  /** Whether it had stopped or fallen silent when it was last looked for. */
  public boolean gone() {
    return state == Presence.STOPPED || state == Presence.SILENT;
  }

  /** What is known of this JVM once Redis has been unreadable for {@code millis}. */
  public Member outOfSight(long millis) {
    return new Member(report, gone() ? state : Presence.UNKNOWN, ageMillis + millis);
  }

  long millisSinceStart() {
    return ageMillis + report.seen - report.started;
  }
}
