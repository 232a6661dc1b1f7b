package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.Child;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.MainClass;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls that {@code wait} never take all the carriers of the app's virtual threads. */
class VirtualWaitIT {
  private static final String RULES =
      """
      rules:
        - method: dev.weir.fixture.strain.PinnedWaiters#limited
          by: global
          concurrency: 1
          wait: 5min
          return: false
      """;

  @ParameterizedTest
  @CsvSource({"JDK21, 6, own", "JDK21, 1000, none", "JDK25, 6, own", "JDK25, 6, shared"})
  void otherThreadsRunWhileCallsWaitAndEachIsThenServed(Jdk jdk, int count, String monitor)
      throws IOException {
    Child.Exit exit = run(jdk, count, monitor);

    assertThat(exit.stdout().lines())
        .as(exit.stderr())
        .containsExactly("another thread ran", "served " + count);
  }

  @Test
  void aWaitEndsWhereTheCallsBehindItsMonitorFillTheCarriers() throws IOException {
    Child.Exit exit = run(Jdk.JDK21, 6, "shared");

    assertThat(exit.stdout()).startsWith("another thread ran").doesNotContain("served 6");
    assertThat(exit.stderr()).contains("ERROR wait: calls that wait inside synchronized");
  }

  private static Child.Exit run(Jdk jdk, int count, String monitor) throws IOException {
    return new Launch(new MainClass(jdk, "strain", "PinnedWaiters", "" + count, monitor))
        .rules(RULES)
        .flags("-Djdk.virtualThreadScheduler.parallelism=2")
        .awaitExit();
  }
}
