package dev.weir.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Gives a JVM a wall clock of its own, by libfaketime. */
public final class Faketime {
  private static final String OFFSET_FILE = "clock-offset";

  private Faketime() {}

  /** {@code offset} is as in {@code -3h}. */
  public static Launch shift(Launch launch, String offset) {
    return preload(launch).env("FAKETIME", offset);
  }

  /** The clock is right until {@link #moveTo} sets it. */
  public static Launch movable(Launch launch) throws IOException {
    moveTo(launch, "+0");
    return preload(launch)
        .env("FAKETIME_TIMESTAMP_FILE", launch.folder().resolve(OFFSET_FILE).toString())
        .env("FAKETIME_CACHE_DURATION", "1");
  }

  /** The JVM follows within two seconds. */
  public static void moveTo(Launch launch, String offset) throws IOException {
    Path next = Files.writeString(launch.folder().resolve(OFFSET_FILE + ".new"), offset + "\n");
    Files.move(next, next.resolveSibling(OFFSET_FILE), StandardCopyOption.ATOMIC_MOVE);
  }

  private static Launch preload(Launch launch) {
    String library =
        Commands.output(List.of("faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"));
    return launch
        .env("LD_PRELOAD", library.trim())
        // Otherwise the JVM's timed waits end at once, or never.
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        .env("FAKETIME_FORCE_MONOTONIC_FIX", "0");
  }
}
