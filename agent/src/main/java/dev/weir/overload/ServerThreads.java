package dev.weir.overload;

/**
 * How many threads the server has, learnt from the moments at which it ran out of them. The
 * strained endpoints must leave some free, or requests would queue where they cannot be turned
 * away.
 */
final class ServerThreads {
  private static final double USABLE = 0.85;
  private static final int FEWEST = 2;
  private static final double SHORTEST_DOUBT_MILLIS = 1_000;
  private static final double LONGEST_DOUBT_MILLIS = 30_000;

  /** 0 until the server has run out. */
  private int count;

  private double doubtMillis = Double.POSITIVE_INFINITY;
  private long changedAt;

  /** Unless {@code allSeen}, calls from before Weir watched may keep threads too. */
  void ranOut(int inUse, boolean allSeen, long now) {
    boolean again = count > 0 && USABLE * inUse < count;
    doubtMillis =
        allSeen
            ? Double.POSITIVE_INFINITY
            : again ? Math.min(2 * doubtMillis, LONGEST_DOUBT_MILLIS) : SHORTEST_DOUBT_MILLIS;
    count = again && inUse > count / 2 ? inUse : Math.max(count, inUse);
    changedAt = now;
  }

  /** Call it while the count holds calls back and threads are free. A doubtful count then grows. */
  void growIfDoubtful(long now) {
    if (Millis.between(changedAt, now) > doubtMillis) {
      count += 1 + count / 8;
      changedAt = now;
    }
  }

  /** 0 if it is not known. */
  int count() {
    return count;
  }

  /** What the strained endpoints may have, beside the threads that others keep. */
  int leftBy(double others) {
    return count == 0 ? Integer.MAX_VALUE : Math.max(FEWEST, (int) (USABLE * count - others));
  }
}
