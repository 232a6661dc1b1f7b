package dev.weir.bench;

import dev.weir.config.yaml.InvalidRulesException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;

/** Prints the heap that a contender holds for each of a million keys, their text included. */
public final class HeapPerKey {
  private static final int KEYS = 1_000_000;

  private HeapPerKey() {}

  /** Takes the contender's name. */
  public static void main(String[] args) throws IOException, InvalidRulesException {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    Predicate<String> limiter =
        Contender.valueOf(args[0]).open(folder, 100, Duration.ofDays(365)).get();
    // The first key loads the classes, which are no part of a key's cost.
    admit(limiter, KEYS);
    long before = liveBytes();
    for (int i = 0; i < KEYS; i++) {
      admit(limiter, i);
    }
    System.out.println((double) (liveBytesWith(limiter) - before) / KEYS);
  }

  private static void admit(Predicate<String> limiter, int client) {
    if (!limiter.test(Clients.address(client))) {
      throw new IllegalStateException("a key's first call was refused");
    }
  }

  static long liveBytesWith(Object kept) {
    try {
      return liveBytes();
    } finally {
      Reference.reachabilityFence(kept);
    }
  }

  static long liveBytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
