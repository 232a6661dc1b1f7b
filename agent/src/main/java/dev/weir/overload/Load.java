package dev.weir.overload;

/**
 * How busy one endpoint is, and how busy it usually is. At entry it stands for the filters on one
 * group of paths. Calls read its volatile fields, and only the controller's thread uses the rest.
 */
final class Load {
  private static final double LATELY_MILLIS = 200;
  private static final double USUALLY_MILLIS = 10_000;

  /** A rate is taken over about this many calls, however seldom they come. */
  private static final double CALLS_IN_A_RATE = 12;

  private static final double SLOWEST_RATE_MILLIS = 4_000;

  private static final double QUICK_MILLIS = 0.5;
  private static final double BUSIER = 1.75;
  private static final double SATURATED = 5;
  private static final int FEWEST_STUCK = 5;

  /** More calls than come in one tick by chance, beyond the usual ones. */
  private static final int BURST = 8;

  final String name;
  final boolean atEntry;
  final Pace pace = new Pace();
  final Walkouts walkouts = new Walkouts();

  /** Whether its calls say who is calling. */
  volatile boolean watched;

  /** Whether its calls must pass the gate. */
  volatile boolean held;

  /** During an incident: whether its calls have kept the event loops from reading requests. */
  volatile boolean keepsLoops;

  /** During an incident: the milliseconds that one of its calls takes when nothing queues. */
  volatile double cost;

  /** The cost as it was last guessed or measured, which may be from other endpoints' calls. */
  double estimate;

  /** With no usual latency: its quickest call that the gate has admitted. Otherwise NaN. */
  double quickest = Double.NaN;

  /** One in this many of its calls gets a ticket. */
  volatile int oneIn = 1;

  /** Whether it is a part of the present incident. */
  boolean strained;

  /** Whether its threads have lately stood in a queue. An incident must then name its callers. */
  boolean suspected;

  int inFlight;

  /** For each millisecond, lately. */
  double finishing;

  private double arriving;
  private double usuallyArriving;
  private double latelyOnThreads;
  private double usuallyOnThreads;
  private double usuallyInFlight;
  private double learntFor;
  private double meanAge;
  private int overdue;
  private long lastBusyAt;
  private long lastFinishedAt;
  private Seen seen = new Seen();

  Load(String name, boolean atEntry) {
    this.name = name;
    this.atEntry = atEntry;
  }

  void started(int calls) {
    seen.started += calls;
  }

  void running(int calls, double age, boolean onThread) {
    seen.running += calls;
    seen.onThreads += onThread ? calls : 0;
    seen.ages += calls * age;
    seen.overdue += pace.isSlow(age) ? calls : 0;
  }

  void finished(int calls, double millis) {
    seen.finished += calls;
    pace.add(millis, meanAge);
  }

  /** Takes in one tick's calls. {@code calm} says that nothing else is known to be wrong. */
  void review(long now, double passed, boolean calm) {
    inFlight = seen.running;
    overdue = seen.overdue;
    meanAge = inFlight == 0 ? 0 : seen.ages / inFlight;
    arriving = rate(arriving, seen.started, passed);
    finishing = rate(finishing, seen.finished, passed);
    latelyOnThreads = Millis.smooth(latelyOnThreads, seen.onThreads, passed, LATELY_MILLIS);
    boolean learns = calm && !strained;
    pace.review(now, inFlight, learns);
    if (learns && !pace.hasSlowed()) {
      double memory = Math.min(learntFor, USUALLY_MILLIS);
      // A burst that only piles up would be learnt before any of its calls had ended slowly.
      boolean burst = seen.started - seen.finished >= BURST + 2 * usuallyArriving * passed;
      int came = burst ? seen.finished : seen.started;
      usuallyArriving = Millis.smooth(usuallyArriving, came / passed, passed, memory);
      usuallyInFlight = Millis.smooth(usuallyInFlight, inFlight, passed, memory);
      usuallyOnThreads = Millis.smooth(usuallyOnThreads, seen.onThreads, passed, memory);
      learntFor += passed;
    }
    if (!strained && pace.hasSlowed() && idleMillis(now) > USUALLY_MILLIS) {
      pace.forgetLevel();
    }
    watched = strained || suspected || pace.hasSlowed();
    if (seen.finished > 0) {
      lastFinishedAt = now;
    }
    if (seen.started + seen.running + seen.finished > 0) {
      lastBusyAt = now;
      seen = new Seen();
    }
  }

  private static double rate(double before, int calls, double passed) {
    double memory = CALLS_IN_A_RATE / before;
    return Millis.smooth(
        before,
        calls / passed,
        passed,
        Math.max(LATELY_MILLIS, Math.min(memory, SLOWEST_RATE_MILLIS)));
  }

  /**
   * Whether its calls queue for something. A partner that has slowed also keeps more calls in
   * flight, but their latency then stays level, and they finish as fast as they come.
   */
  boolean queues() {
    boolean behind = isBehind();
    boolean growing =
        pace.doublings(inFlight) >= (behind ? 1 : 2)
            || (behind && pace.isOutrunBy(inFlight, meanAge));
    // A script with a fixed number of connections makes a long queue that does not grow.
    boolean saturated =
        finishing > BUSIER * usuallyArriving
            && pace.latest() > SATURATED * pace.usual() + Pace.HARMLESS_MILLIS;
    return pace.hasSlowed()
        && pace.endsInOrder()
        && (growing || saturated || (behind && isFlooded()));
  }

  /** Whether a flood of its calls is piling up. None of them need be overdue yet. */
  boolean pilesUp() {
    return pace.knowsUsual() && isFlooded() && isBehind();
  }

  /** Whether its calls have all but stopped, though no more come than usual. */
  boolean isStuck() {
    return !isFlooded()
        && isBehind()
        && overdue >= FEWEST_STUCK
        && meanAge > SATURATED * pace.usual() + Pace.HARMLESS_MILLIS;
  }

  /**
   * Whether its calls take long enough to hurt, and keep coming and ending. None end while they all
   * wait for something to be set up once.
   */
  boolean staysSlow(long now) {
    return pace.latest() > 2 * Pace.HARMLESS_MILLIS
        && 2 * arriving > finishing
        && (strained || Millis.between(lastFinishedAt, now) < pace.latest() / 2);
  }

  /** Whether it was far quicker for a good while, and so did not learn its usual in this queue. */
  boolean wasLongQuicker() {
    return learntFor >= USUALLY_MILLIS && isFarSlower();
  }

  private boolean isBehind() {
    return arriving > 1.5 * finishing;
  }

  /** The calls that finish in a millisecond, if they take next to no time. Otherwise 0. */
  double quickCalls() {
    return watched || overdue > 0 || pace.latest() > QUICK_MILLIS ? 0 : finishing;
  }

  /** Whether far more calls come than usually do. */
  boolean isFlooded() {
    return arriving > 2 * usuallyArriving;
  }

  /** Whether its calls are slower than usual, by those that have ended or by those in flight. */
  boolean isSlow() {
    return (pace.endsSlowly() && inFlight + finishing * USUALLY_MILLIS > 1)
        || (2 * overdue > inFlight && overdue > 2 * usuallyInFlight);
  }

  /** Of the calls in flight, in milliseconds. */
  double meanAge() {
    return meanAge;
  }

  double onThreads() {
    return latelyOnThreads;
  }

  /** Whether it is slower than chance could make it. */
  boolean isFarSlower() {
    return isSlow() && present() > 2 * pace.usual();
  }

  /** How many more of the server's threads than usual it has lately kept. */
  double extraThreads() {
    return latelyOnThreads - usuallyOnThreads;
  }

  /** In milliseconds. In a stall nothing ends, so the ages of the calls in flight count too. */
  double present() {
    return Math.max(pace.latest(), meanAge);
  }

  void letGo() {
    held = false;
    keepsLoops = false;
    strained = false;
    pace.forgetLevel();
  }

  double idleMillis(long now) {
    return Millis.between(lastBusyAt, now);
  }

  /** What one tick has seen. */
  private static final class Seen {
    int started;
    int running;
    int onThreads;
    int overdue;
    int finished;
    double ages;
  }
}
