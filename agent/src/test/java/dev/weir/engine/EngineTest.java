package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.base.Clock;
import dev.weir.base.TestBed;
import dev.weir.limit.Algorithm;
import dev.weir.limit.EachRate;
import dev.weir.rule.snapshot.Stage;
import dev.weir.store.memory.MemoryStore;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineTest extends EngineFixture {
  @ParameterizedTest
  @CsvSource({"200, 1", "1900, 2", "2000, 2"})
  void retryAfterIsRoundedUp(long left, long seconds) throws Exception {
    rules("uri: /a, interval: 15s");
    passing(new FakeCall("/a"));
    bed.advance(15_000 - left);
    assertThat(new FakeCall("/a").through(engine).retryAfterSeconds()).isEqualTo(seconds);
  }

  @Test
  void reportsTheTightestLimitAndWaitsForTheSlowest() throws Exception {
    rules("uri: /a, limit: [2/s, 3/min]");
    assertThat(new FakeCall("/a").through(engine).limit()).isEqualTo(2);
    bed.advance(1_000);
    assertThat(passing(new FakeCall("/a"))).isEqualTo(2);
    Decision refused = new FakeCall("/a").through(engine);
    assertThat(refused.limit()).isEqualTo(3);
    assertThat(refused.retryAfterSeconds()).isEqualTo(59);
    assertThat(refused.resetSeconds()).isEqualTo(TestBed.START / 1_000 + 60);
  }

  @Test
  void rejectionAtTheHandlerGivesBackWhatEntryTook() throws Exception {
    rules("uri: /**, limit: 5/min", "name: shop.Cart.show, limit: 1/min");
    assertThat(passing(new FakeCall("/cart"))).isEqualTo(1);
    assertThat(passing(new FakeCall("/other").to("shop.Other.show"))).isEqualTo(4);
  }

  @Test
  void shadowCountsAndLogsButNeverBlocksOrShows() throws Exception {
    rules("uri: /a, limit: 1/min, mode: shadow");
    assertThat(passing(new FakeCall("/a"))).isEqualTo(10);
    assertThat(new FakeCall("/a").through(engine).limited()).isFalse();
    engine.reviewRules();
    assertThat(bed.log()).singleElement().asString().contains("would have rejected 10");
  }

  @ParameterizedTest
  @CsvSource({
    "'limit: 2/min, message: new', 0",
    "limit: 5/min, 3",
    "limit: 2/h, 2",
    "'limit: 2/min, by: route', 2",
    "'limit: 2/min, algorithm: token-bucket', 2"
  })
  void reloadKeepsCountsUnlessWindowAlgorithmOrKeyChanged(String fields, int passing)
      throws Exception {
    rules("uri: /a, limit: 2/min");
    passing(new FakeCall("/a"));
    rules("uri: /b, limit: 1/s", "uri: /a, " + fields);
    assertThat(passing(new FakeCall("/a"))).isEqualTo(passing);
  }

  @Test
  void disabledLetsEverythingThrough() throws Exception {
    load("{enabled: false, default: {limit: 0/s}}");
    assertThat(passing(new FakeCall("/a"))).isEqualTo(10);
  }

  @Test
  void failingStoreLetsCallsThroughLoudly() throws Exception {
    Clock broken =
        () -> {
          throw new OutOfMemoryError("no room");
        };
    engine = new Engine(new MemoryStore(1 << 20, broken, bed.health), bed, bed.health);
    rules("uri: /a, limit: 0/s");
    assertThat(passing(new FakeCall("/a"))).isEqualTo(10);
    assertThat(bed.log()).singleElement().asString().contains("ERROR", "no room");
  }

  @Test
  void rulesThatCannotDoTheirJobSaySoUntilFixed() throws Exception {
    rules("uri: /login, by: user, limit: 99/min", "uri: /api, by: \"header:K\", limit: 99/min");
    for (int i = 0; i < 10; i++) {
      engine.check(new FakeCall("/login"), Stage.ENTRY);
      new FakeCall("/api").through(engine);
    }
    engine.reviewRules();
    assertThat(bed.health.problems())
        .hasSize(2)
        .anyMatch(text -> text.contains("/login: its requests end before"))
        .anyMatch(text -> text.contains("/api: its key [header:K] is missing"));
    rules("uri: /login, limit: 99/min");
    assertThat(bed.health.problems()).isEmpty();
  }

  @ParameterizedTest
  @EachRate
  void aRequestOnKnownKeysAllocatesOnlyItsOwnRecords(Algorithm algorithm) throws Exception {
    rules(
        "uri: /api/*/items/**, limit: 20/s, algorithm: " + algorithm, "name: shop.*, limit: 90/s");
    FakeCall call = new FakeCall("/api/7/items/1");
    passing(call);
    assertThat(bytesOfEach(call, each -> engine.check(each, Stage.ENTRY))).isLessThanOrEqualTo(160);
    assertThat(bytesOfEach(call, each -> each.through(engine))).isLessThanOrEqualTo(800);
  }

  private long bytesOfEach(FakeCall like, Consumer<FakeCall> check) {
    List<FakeCall> calls = Stream.generate(like::again).limit(10_000).toList();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (FakeCall call : calls) {
      bed.advance(100);
      check.accept(call);
    }
    return (threads.getCurrentThreadAllocatedBytes() - before) / calls.size();
  }
}
