package dev.weir.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.Gson;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EndpointTest {
  private static final long MILLI = 1_000_000;

  @Test
  void aPercentileIsWithinSevenPercent() {
    for (long nanos = 8_192; nanos < 4 * 3_600_000 * MILLI; nanos += nanos / 50) {
      assertThat(called(10, nanos, "GET").p99Nanos()).isCloseTo(nanos, withinPercentage(7));
    }
  }

  @Test
  void twoJvmsAddUpThroughJson() {
    Gson gson = new Gson();
    Endpoint slow = gson.fromJson(gson.toJson(called(2, 900 * MILLI, "POST")), Endpoint.class);
    Endpoint both = called(98, MILLI, "GET").merge(slow);

    assertThat(both.calls()).isEqualTo(100);
    assertThat(both.totalNanos).isEqualTo(1_898 * MILLI);
    assertThat(both.p99Nanos()).isCloseTo(900 * MILLI, withinPercentage(7));
    assertThat(both.verbs()).containsExactly("GET", "POST");
    assertThat(both.uris()).containsExactly("/cart");
  }

  @Test
  void anOverloadForAnyVerbMakesItAnyVerb() {
    assertThat(called(1, MILLI, "GET").merge(called(1, MILLI)).verbs()).isEmpty();
  }

  private static Endpoint called(int times, long nanos, String... verbs) {
    Latency latency = new Latency();
    IntStream.range(0, times).forEach(call -> latency.record(nanos));
    return new Endpoint("shop.Cart.show", "shop", "spring", List.of(verbs), List.of("/cart"))
        .with(latency);
  }
}
