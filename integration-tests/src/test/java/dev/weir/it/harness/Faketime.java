package dev.weir.it.harness;

import java.util.List;

/** Gives a JVM a wall clock of its own, by libfaketime. */
public final class Faketime {
  private Faketime() {}

  /** {@code offset} is as in {@code -3h}. */
  public static Launch shift(Launch launch, String offset) {
    String library =
        Commands.output(List.of("faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"));
    return launch
        .env("LD_PRELOAD", library.trim())
        .env("FAKETIME", offset)
        // Otherwise the JVM's timed waits end at once, or never.
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        .env("FAKETIME_FORCE_MONOTONIC_FIX", "0");
  }
}
