package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.rule.snapshot.Stage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitingTest extends EngineFixture {
  @Test
  void callsArePaced() throws Exception {
    rules("method: a.Sms#send, limit: 2/s, wait: 2s");
    for (int i = 0; i < 7; i++) {
      assertThat(send().rejected()).isFalse();
    }
    assertThat(bed.millis() - TestBed.START).isEqualTo(3_000);
    assertThat(engine.stats().totalRejected).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"limit: 1/min, wait: 2s", "limit: 1/s, wait: 2s, mode: shadow"})
  void nobodyWaitsInVainOrInShadow(String fields) throws Exception {
    rules("method: a.Sms#send, " + fields);
    send();
    assertThat(send().rejected()).isEqualTo(!fields.contains("shadow"));
    assertThat(bed.millis()).isEqualTo(TestBed.START);
  }

  @Test
  void anInterruptEndsTheWaitAndStaysSet() throws Exception {
    rules("method: a.Sms#send, limit: 1/s, wait: 2s");
    send();
    Thread.currentThread().interrupt();
    boolean rejected = send().rejected();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(rejected).isTrue();
  }

  private Decision send() {
    return engine.check(
        new FakeCall("/"),
        Stage.HANDLER,
        List.of(engine.snapshot().methodRules().get(0).on("a.Sms.send")));
  }
}
