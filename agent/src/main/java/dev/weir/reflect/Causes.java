package dev.weir.reflect;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks through the exceptions that frameworks wrap around one another. */
public final class Causes {
  /** A chain of causes may be a circle. */
  private static final int MAX_DEPTH = 32;

  private Causes() {}

  /** Whether the exception or any of its causes passes the test. */
  public static boolean include(Throwable thrown, Predicate<Throwable> test) {
    return first(thrown, test) != null;
  }

  /** The outermost of the exception and its causes that passes the test. */
  public static @Nullable Throwable first(Throwable thrown, Predicate<Throwable> test) {
    Throwable each = thrown;
    for (int depth = 0; each != null && depth < MAX_DEPTH; depth++) {
      if (test.test(each)) {
        return each;
      }
      each = each.getCause();
    }
    return null;
  }
}
