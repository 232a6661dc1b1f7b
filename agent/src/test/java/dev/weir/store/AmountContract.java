package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.limit.Algorithm;
import dev.weir.limit.EachRate;
import dev.weir.limit.Quota;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every store does with charges of more than one permit, and with a cost that changes. */
public abstract class AmountContract extends BanContract {
  @ParameterizedTest
  @EachRate
  void anAmountIsTakenWholeOrNotAtAll(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 10);
    assertThat(answer(quota, 7).remaining).isEqualTo(3);
    assertThat(answer(quota, 4).refused()).isTrue();
    assertThat(answer(quota, 3).permits).isEqualTo(3);
    assertThat(answer(quota, 1).refused()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"FIXED_WINDOW, 50000", "SLIDING_WINDOW, 60000", "TOKEN_BUCKET, 20000"})
  void anAmountWaitsUntilAllOfItIsFree(Algorithm algorithm, long wait) {
    Quota quota = quota("r", algorithm, 10);
    answer(quota, 4);
    bed.advance(10_000);
    answer(quota, 6);
    assertThat(answer(quota, 5).waitMillis).isEqualTo(wait);
    bed.advance(wait);
    assertThat(answer(quota, 5).permits).isEqualTo(5);
  }

  @ParameterizedTest
  @EachRate
  void anAmountAboveTheLimitNeverFitsAndTakesNothing(Algorithm algorithm) {
    Quota quota = quota("r", algorithm, 10);
    assertThat(answer(quota, 11).refused()).isTrue();
    assertThat(answer(quota, 10).permits).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource({
    "FIXED_WINDOW, 0, 8", "SLIDING_WINDOW, 0, 8", "TOKEN_BUCKET, 0, 8",
    "FIXED_WINDOW, 2, 6", "SLIDING_WINDOW, 2, 6", "TOKEN_BUCKET, 2, 6",
    "FIXED_WINDOW, 4, 4", "SLIDING_WINDOW, 4, 4", "TOKEN_BUCKET, 4, 4",
    "FIXED_WINDOW, 7, 1", "SLIDING_WINDOW, 7, 1", "TOKEN_BUCKET, 7, 1",
    "FIXED_WINDOW, 99, 0", "SLIDING_WINDOW, 99, 0", "TOKEN_BUCKET, 99, 0"
  })
  void settlingChargesWhatTheCallHasCost(Algorithm algorithm, long cost, long left) {
    Quota quota = quota("r", algorithm, 10);
    Charge call = Charging.take(store(), quota, "a", 4);
    bed.advance(5);
    answer(quota, 2);
    store().settle(call, cost);
    assertThat(left(quota)).isEqualTo(left);
  }

  @ParameterizedTest
  @CsvSource({"FIXED_WINDOW, 9", "SLIDING_WINDOW, 9", "TOKEN_BUCKET, 4"})
  void aLateCostLeavesANewWindowAloneButABucketHasNone(Algorithm algorithm, long left) {
    Quota quota = quota("r", algorithm, 10);
    Charge old = Charging.take(store(), quota, "a", 4);
    bed.advance(MINUTE);
    answer(quota, 1);
    store().settle(old, 9);
    assertThat(left(quota)).isEqualTo(left);
  }

  private Answer answer(Quota quota, long amount) {
    return Charging.take(store(), quota, "a", amount).answer();
  }

  private long left(Quota quota) {
    Charge look = Charge.of(quota, "a");
    store().peek(look);
    return look.answer().remaining;
  }
}
