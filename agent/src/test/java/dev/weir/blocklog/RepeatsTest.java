package dev.weir.blocklog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Durations;
import dev.weir.base.TestBed;
import dev.weir.blocked.BlockedKey;
import dev.weir.blocked.BlockedNow;
import dev.weir.blocked.ClientQuery;
import dev.weir.blocked.LocalBlocks;
import dev.weir.config.RulesFile;
import dev.weir.engine.Counters;
import dev.weir.engine.Engine;
import dev.weir.engine.FakeCall;
import dev.weir.rejections.Blocked;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.memory.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A flood is announced once a second, and the block log still has every call of it. */
class RepeatsTest {
  private final TestBed bed = new TestBed();
  private final MemoryStore store = new MemoryStore(1 << 24, bed, bed.health);
  private final Engine engine = new Engine(store, bed, bed.health);
  private final List<Blocked> heard = new CopyOnWriteArrayList<>();
  private BlockLog log;
  private BlockRecorder recorder;

  @TempDir Path folder;

  @BeforeEach
  void open() {
    BlockLimits limits = new BlockLimits(Durations.DAY, 1 << 30, () -> ZoneOffset.UTC, bed);
    log = new FileBlockLog(folder, "shop", limits, bed.health);
    recorder = new BlockRecorder(log, "web:1", () -> true, bed, bed.health);
    engine.onBlocked(
        blocked -> {
          heard.add(blocked);
          recorder.record(blocked);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", ban: 1h", ", mode: shadow"})
  void eachSecondHasItsRow(String more) throws Exception {
    load("{uri: /**, limit: 1/h" + more + "}");
    send(8, new FakeCall("/a"));
    bed.advance(999);
    send(2, new FakeCall("/a"));
    bed.advance(1);
    send(5, new FakeCall("/a"));
    assertThat(heard).hasSize(2);
    assertThat(rows()).extracting(row -> row.count).containsExactly(5L, 9L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", ban: 1h"})
  void callsThatDifferInAnythingShownHaveRowsOfTheirOwn(String more) throws Exception {
    load("{uri: /**, limit: 0/h, by: global" + more + "}");
    List<FakeCall> calls =
        List.of(
            new FakeCall("/a"),
            new FakeCall("/b"),
            new FakeCall("POST /a"),
            new FakeCall("/a").from("192.0.2.2"),
            new FakeCall("/a").to("shop.Cart.add"),
            new FakeCall("/a").with("user", "ann"));
    for (int i = 0; i < 3; i++) {
      calls.forEach(call -> send(1, call));
    }
    assertThat(heard).hasSize(calls.size());
    assertThat(rows()).hasSize(calls.size()).allMatch(row -> row.count == 3);
  }

  @Test
  void aFloodOfNewPathsFoldsOnceItsRowHasNoPath() throws Exception {
    load("{uri: /**, limit: 0/h}");
    IntStream.range(0, 5_000).forEach(i -> send(1, new FakeCall("/item/" + i)));
    assertThat(heard).hasSize(PendingRows.ROWS_WITH_PATH + 1);
    assertThat(rows().stream().mapToLong(row -> row.count).sum()).isEqualTo(5_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 600})
  void aPathThatHasARowKeepsItsCallsAmidAFloodOfNewPaths(int letters) throws Exception {
    load("{uri: /**, limit: 0/h}");
    FakeCall login = new FakeCall("/" + "l".repeat(letters));
    send(1, login);
    // The oldest rows are the ones within the caller's allowance.
    bed.advance(1);
    IntStream.range(0, 300).forEach(i -> send(1, new FakeCall("/item/" + i)));
    send(99, login);
    assertThat(rows())
        .filteredOn(row -> row.texts.get(BlockRow.Field.PATH.index()).startsWith("/l"))
        .extracting(row -> row.count)
        .containsExactly(100L);
    assertThat(heard).hasSizeLessThanOrEqualTo(PendingRows.ROWS_WITH_PATH + 2);
  }

  @Test
  void aLongerWaitIsAnnouncedWithinTheSecond() throws Exception {
    load("{uri: /**, limit: 1/min, algorithm: token-bucket}");
    send(1, new FakeCall("/a"));
    bed.advance(100);
    store.unblock("/**", null);
    send(1, new FakeCall("/a"));
    bed.advance(59_950);
    send(3, new FakeCall("/a"));
    bed.advance(50);
    send(3, new FakeCall("/a"));
    assertThat(heard).extracting(blocked -> blocked.waitMillis).containsExactly(50L, 60_000L);
    assertThat(rows()).extracting(row -> row.count).containsExactly(5L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", ban: 1h"})
  void aKeyThatIsBlockedAgainJustAfterAnUnblockIsListed(String more) throws Exception {
    load("{id: r, uri: /**, limit: 1/h" + more + "}");
    LocalBlocks notes = new LocalBlocks("", engine, store, null, bed, bed.health.log);
    engine.onBlocked(((Consumer<Blocked>) notes::note).andThen(recorder::record));
    BlockedNow now =
        new BlockedNow(engine, new Counters(engine, store), List::of, null, notes, bed);
    ClientQuery anyone = ClientQuery.search("");
    send(3, new FakeCall("/a"));
    assertThat(now.unblock(engine.snapshot().rules().get(0), anyone, rule -> List.of()).holds())
        .isEmpty();
    send(3, new FakeCall("/a"));
    assertThat(now.find(anyone, rule -> List.of()).holds()).hasSize(1);
  }

  @Test
  void aKeyWhoseNoteMadeRoomIsListedWhenItIsBlockedAgainWithinTheSecond() throws Exception {
    load("{id: r, uri: /**, limit: 1/h}");
    LocalBlocks notes = new LocalBlocks("", engine, store, null, bed, bed.health.log);
    engine.onBlocked(
        ((Consumer<Blocked>) notes::note).andThen(recorder::record).andThen(heard::add));
    BlockedNow now =
        new BlockedNow(engine, new Counters(engine, store), List::of, null, notes, bed);
    // So many keys leave no room for another note.
    IntStream.range(0, 500).forEach(i -> send(2, client(i)));
    store.unblock("r", client(0).address());
    IntStream.range(0, 50).forEach(i -> notes.tick());
    heard.clear();

    send(3, client(0));
    send(3, client(1));

    IntStream.range(1, 500).forEach(i -> store.unblock("r", client(i).address()));
    assertThat(now.find(ClientQuery.search(""), rule -> List.of()).holds())
        .extracting(BlockedKey::key)
        .containsExactly(client(0).address());
    assertThat(heard).as("the other keys' repeats are still folded").hasSize(1);
  }

  @Test
  void totalsAreExactWhileTheWriterTakesTheRows() throws Exception {
    load("{uri: /**, limit: 0/h}");
    engine.onBlocked(recorder::record);
    Runnable flood = () -> send(50_000, new FakeCall("/a"));
    List<Thread> threads = List.of(new Thread(flood), new Thread(flood));
    threads.forEach(Thread::start);
    while (threads.stream().anyMatch(Thread::isAlive)) {
      bed.advance(400);
      recorder.tick();
    }
    rows();
    assertThat(recorder.written()).isEqualTo(100_000).isEqualTo(engine.totalRejected());
  }

  private void load(String rule) throws Exception {
    Path file = Files.writeString(folder.resolve("rules.yaml"), "rules: [" + rule + "]");
    engine.publish(Snapshot.of(RulesFile.load(file)));
  }

  private static FakeCall client(int number) {
    return new FakeCall("/a").from("10.0." + number / 256 + "." + number % 256);
  }

  private void send(int times, FakeCall like) {
    IntStream.range(0, times).forEach(i -> like.again().through(engine));
  }

  private List<BlockRow> rows() throws IOException {
    bed.advance(Durations.MINUTE);
    recorder.tick();
    return log.rows(new BlockQuery().page(0, 1_000));
  }
}
