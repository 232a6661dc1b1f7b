package dev.weir.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CallsInFlightTest {
  private final Quota quota =
      new Quota(
          new Counter("r", "", "ip", Algorithm.CONCURRENCY, new Window(1_000)),
          500,
          500,
          ZoneOffset.UTC);
  private final CallsInFlight meter = new CallsInFlight();

  @Test
  void eachPlaceIsFreedOnceInAnyOrder() {
    List<Long> receipts = fill(() -> false);
    assertThat(meter.waitMillis(quota, 1, 0)).isEqualTo(1_000);
    Collections.shuffle(receipts, new Random(1));
    for (int freed = 1; freed <= receipts.size(); freed++) {
      meter.correct(quota, receipts.get(freed - 1), -1, 0);
      meter.correct(quota, receipts.get(freed - 1), -1, 0);
      assertThat(meter.used()).isEqualTo(500 - freed);
    }
  }

  @Test
  void aPlaceThatWasTakenBackFreesNoOtherWhenItsCallSettles() {
    List<Long> ended = fill(() -> true);
    meter.advance(quota, 0);
    assertThat(meter.used()).isLessThan(500);
    meter.takeBackEnded(Integer.MAX_VALUE);
    fill(() -> false);
    ended.forEach(receipt -> meter.correct(quota, receipt, -1, 0));
    assertThat(meter.used()).isEqualTo(500);
  }

  private List<Long> fill(Holder holder) {
    return Stream.generate(() -> meter.take(quota, 1, holder, 0))
        .limit(500)
        .collect(Collectors.toList());
  }
}
