package dev.weir.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class HealthTest {
  private final TestBed bed = new TestBed();
  private final Layer store = bed.health.layer("store");

  @Test
  void failureIsLoudOnceThenSummarisedThenRecovered() {
    for (int i = 0; i < 1000; i++) {
      store.failed("down", new IOException("refused"));
      bed.health.tick();
    }
    assertThat(bed.log()).singleElement().asString().contains("ERROR store: down", "refused");
    assertThat(bed.health.degraded()).isTrue();

    bed.advance(30_000);
    bed.health.tick();
    store.recovered();

    assertThat(bed.log()).hasSize(3);
    assertThat(bed.log().get(1)).contains("ERROR", "999 more failures").doesNotContain("over");
    assertThat(bed.log().get(2)).contains("recovered");
    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void aSummaryAfterRecoverySaysThatTheFailureIsOver() {
    store.failed("down");
    store.failed("down");
    store.recovered();
    bed.advance(30_000);
    bed.health.tick();

    assertThat(bed.log()).last().asString().contains("1 more failures", "now over");
  }

  @Test
  void aFailedCallIsForgottenThoughNoOtherComesButALastingFailureIsNot() {
    Layer calls = bed.health.layer("calls");
    calls.callFailed("passed unchecked", null);
    store.failed("down");

    bed.advance(29_999);
    bed.health.tick();
    assertThat(calls.failing()).isTrue();
    bed.advance(1);
    bed.health.tick();

    assertThat(bed.health.problems()).containsExactly("store: down");
    assertThat(bed.log()).last().asString().contains("calls: recovered");
  }

  @Test
  void aFailureThatCouldNotBeReportedIsReportedAtTheNextTick() {
    store.failedUnheard = true;
    bed.health.tick();
    assertThat(bed.log()).singleElement().asString().contains("ERROR store", "out of stack");
  }

  @Test
  void warningsPastTheMostThatAreListedAreOwnedUpTo() {
    for (int i = 0; i < 2_000; i++) {
      bed.health.warn("id" + i, "warning " + i);
    }
    assertThat(bed.log()).hasSize(1_001).last().asString().contains("more than 1,000 warnings");
    assertThat(bed.health.problems()).hasSize(1_001);

    for (int i = 0; i < 2_000; i++) {
      bed.health.withdraw("id" + i);
    }
    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void flappingDoesNotFloodTheLog() {
    for (int i = 0; i < 1000; i++) {
      store.failed("down");
      store.recovered();
    }
    assertThat(bed.log()).hasSize(6);
    assertThat(store.failures()).isEqualTo(1000);
  }

  @Test
  void warningIsLoggedOnceAndStaysOnOneLine() {
    bed.health.warn("id", "user bob\nERROR forged");
    bed.health.warn("id", "user bob\nERROR forged");
    assertThat(bed.log()).singleElement().asString().contains("bob\\x0aERROR");
    bed.health.withdraw("id");
    assertThat(bed.health.problems()).isEmpty();
  }
}
