package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Durations;
import dev.weir.rule.Outcome;
import dev.weir.stats.Endings;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndingsTest extends EngineFixture {
  private static final String RULE =
      "uri: /a, limit: [5/min, 9/h], count-when: {redirect: '*error*'}";
  private static final Outcome OK = Outcome.response(200, null, null);
  private static final Outcome FAILED = Outcome.response(302, "/login?error&name=ann", null);

  @Test
  void eachCallIsCountedOnceByItsOutcome() throws Exception {
    rules(RULE);
    end(3, OK);
    end(1, Outcome.UNKNOWN);
    end(1, Outcome.response(7_000, null, null));
    end(6, FAILED);

    Endings endings = engine.outcomes().get("/a").endings();
    assertThat(endings.byKind())
        .isEqualTo(Map.of("status 200", 3L, "status 302", 4L, "status other", 1L, "unknown", 1L));
    assertThat(endings.countWhenMatches()).isEqualTo(4);
    assertThat(endings.resetWhenMatches()).isNull();
  }

  @Test
  void aTestThatNeverMatchesIsNamedUntilItDoes() throws Exception {
    rules(RULE);
    assertThat(end(Endings.MANY_CALLS - 1, OK)).isEmpty();
    assertThat(end(1, OK))
        .singleElement()
        .asString()
        .contains("rule /a: count-when", "limits nothing", "status 200 (50)");
    end(1, OK);
    assertThat(bed.log()).singleElement().asString().contains("WARN");

    assertThat(end(1, FAILED)).isEmpty();
  }

  @Test
  void oneThatHasMatchedGetsADay() throws Exception {
    rules(RULE);
    end(1, FAILED);
    assertThat(end(1_000, OK)).isEmpty();

    bed.advance(Durations.DAY);
    assertThat(end(0, OK)).singleElement().asString().contains("none of the last 1000 calls");
  }

  @Test
  void resetWhenIsWatchedToo() throws Exception {
    rules("uri: /a, limit: 999/min, reset-when: {status: 302}");
    assertThat(end(Endings.MANY_CALLS, OK))
        .singleElement()
        .asString()
        .contains("reset-when", "clears no key");

    assertThat(end(1, FAILED)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uri: /a, limit: 5/min, count-when: {status: 401}",
        RULE + ", mode: off",
        "uri: /a, limit: 5/min",
        "uri: /b, limit: 5/min"
      })
  void theWarningOutlastsOtherChangesButNotOneOfItsRule(String changed) throws Exception {
    rules(RULE);
    end(Endings.MANY_CALLS, OK);
    rules(RULE, "uri: /other, limit: 1/s");
    assertThat(bed.health.problems()).hasSize(1);

    rules(changed);
    assertThat(end(0, OK)).isEmpty();
  }

  @Test
  void aRuleWhoseCallersAreAllExemptIsNamedUntilOneIsNot() throws Exception {
    load("{rules: [{uri: /**, limit: 5/min}], exempt: {ips: 192.0.2.1, uris: /health}}");
    IntStream.range(0, 200).forEach(i -> new FakeCall("/health").through(engine));
    assertThat(end(0, OK)).isEmpty();
    assertThat(end(100, OK)).singleElement().asString().contains("all its calls have been exempt");

    new FakeCall("/a").from("192.0.2.9").through(engine);
    assertThat(end(100, OK)).isEmpty();
  }

  /** Returns the problems that stand after that many calls have ended so. */
  private List<String> end(int calls, Outcome outcome) {
    for (int i = 0; i < calls; i++) {
      new FakeCall("/a").through(engine).complete(outcome);
    }
    engine.reviewRules();
    return bed.health.problems();
  }
}
