package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundTripsTest {
  private final RoundTrips trips = new RoundTrips(50, 0);

  @ParameterizedTest
  @CsvSource({"1, false, 0", "31, false, 0", "42, false, 60", "20, true, 60", "31, true, 600"})
  void aTimeOutHoldsTheAlarmForAsLongAsAnotherIsLikely(long millis, boolean second, long seconds) {
    measure(millis, millis, millis);
    assertThat(trips.mayMissAgain(0)).isFalse();
    trips.missed(second, 0);
    assertThat(trips.mayMissAgain(0)).isEqualTo(seconds > 0);
    assertThat(trips.mayMissAgain(SECONDS.toNanos(seconds) / 100 * 99)).isEqualTo(seconds > 0);
    assertThat(trips.mayMissAgain(SECONDS.toNanos(seconds))).isFalse();
  }

  @Test
  void aPauseIsNotTakenForDistance() {
    measure(900, 900);
    assertThat(trips.neverFit()).isFalse();
    measure(1, 900, 900);
    trips.missed(false, 0);
    assertThat(trips.explain(0)).isEqualTo("no reply within 50 ms (store.timeout)");
  }

  @Test
  void aFarRedisIsNamedWithNoCallAndOneQuickReplyEndsIt() {
    measure(83, 80, 81);
    assertThat(trips.neverFit()).isTrue();
    assertThat(trips.explain(0)).contains("50 ms (store.timeout)", "a round trip takes 80 ms");
    measure(2);
    assertThat(trips.mayMissAgain(0)).isFalse();
  }

  private void measure(long... millis) {
    LongStream.of(millis).forEach(each -> trips.measured(MILLISECONDS.toNanos(each), 0));
  }
}
