package dev.weir.base;

/**
 * Makes a thread that is short of stack overflow it now, and not in the middle of JDK code that
 * cannot be undone, such as taking a file's lock.
 */
public final class StackRoom {
  /** Each frame keeps eight longs beside its own words, so these take 8 KB or more. */
  private static final int FRAMES = 100;

  private StackRoom() {}

  /** Throws StackOverflowError unless some dozens of ordinary calls fit on the stack. */
  public static void require() {
    descend(FRAMES, 1, 2, 3, 4, 5, 6, 7, 8);
  }

  /**
   * Returns 0, but the compiler cannot tell. So even compiled code must keep the values on the
   * stack during the call, though it never spends time on their sum.
   */
  private static long descend(
      int frames, long a, long b, long c, long d, long e, long f, long g, long h) {
    if (frames == 0) {
      return 0;
    }
    long below = descend(frames - 1, b, c, d, e, f, g, h, a);
    return below == 0 ? 0 : below + a + b + c + d + e + f + g + h;
  }
}
