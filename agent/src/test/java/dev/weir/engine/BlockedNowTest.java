package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Clock;
import dev.weir.base.Digests;
import dev.weir.blocked.BlockedKey;
import dev.weir.blocked.BlockedNow;
import dev.weir.blocked.Board;
import dev.weir.blocked.ClientQuery;
import dev.weir.blocked.FileBoard;
import dev.weir.blocked.Findings;
import dev.weir.blocked.LocalBlocks;
import dev.weir.rejections.Blocked;
import dev.weir.store.Store;
import dev.weir.store.memory.MemoryStore;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One JVM refuses. Its own console looks, and so does another whose clock is an hour ahead. */
class BlockedNowTest extends EngineFixture {
  private static final long HOUR = 3_600_000;
  private static final String RULE = "id: r, uri: /a, limit: 1/min, ban: 10min";
  private static final String ORDER = "{\"id\": \"1\", \"rule\": \"r\"}";

  private final MemoryStore store = new MemoryStore(1 << 20, bed, bed.health);
  private final Clock ahead = () -> bed.millis() + HOUR;
  private Board board;
  private LocalBlocks member;
  private BlockedNow own;
  private BlockedNow other;

  @BeforeEach
  void join() {
    board = new FileBoard(folder.resolve("board"), bed);
    engine = new Engine(store, bed, bed.health);
    member = new LocalBlocks("one", engine, store, board, bed, bed.health.log);
    engine.onBlocked(member::note);
    Counters counters = new Counters(engine, store);
    own = new BlockedNow(engine, counters, List::of, board, member, bed);
    other = new BlockedNow(engine, counters, List::of, board, null, ahead);
  }

  @Test
  void aBanEndsAtTheRightTimeByEitherClock() throws Exception {
    rules(RULE);
    passing(new FakeCall("/a"));
    member.tick();

    assertThat(all(own).holds())
        .extracting(BlockedKey::until)
        .containsExactly(bed.millis() + 600_000);
    assertThat(all(other).holds())
        .extracting(BlockedKey::until)
        .containsExactly(ahead.millis() + 600_000);
    bed.advance(600_000);
    assertThat(all(own).holds()).isEmpty();
  }

  @Test
  void callersWhomOverloadTurnedAwayAreNotBlockedAndCrowdOutNobodyWhoIs() throws Exception {
    rules("id: r, uri: /a, limit: 1/min");
    for (int i = 0; i < 10_000; i++) {
      member.note(new Blocked(bed.millis(), "overload", Blocked.Reason.OVERLOAD, "caller" + i));
    }
    passing(new FakeCall("/a"));
    member.tick();

    assertThat(all(other).holds()).extracting(BlockedKey::rule).containsExactly("r");
    assertThat(all(other).unseen()).isEmpty();
  }

  @Test
  void aJvmThatFallsSilentIsNamedUnlessItSaidThatItStops() throws Exception {
    rules(RULE);
    passing(new FakeCall("/a"));
    member.tick();
    bed.advance(11_000);
    assertThat(all(other).unseen()).singleElement().asString().contains("is silent");

    member.stop();
    bed.advance(11_000);
    assertThat(all(other).unseen()).isEmpty();
    assertThat(all(other).holds()).isEmpty();
  }

  @Test
  void aChangeOfTheRuleThatFreesAKeyTakesItOffTheList() throws Exception {
    String rule = "id: r, uri: /a, by: user, limit: 1/min";
    rules(rule);
    passing(new FakeCall("/a").with("user", "ann"));

    for (String freeing :
        List.of(
            rule.replace("1/min", "2/min"),
            rule.replace("/a", "/b"),
            rule.replace("user", "ip"),
            rule + ", mode: shadow",
            rule + ", overrides: [{keys: ann, limit: 2/min}]",
            rule + ", overrides: [{keys: 192.0.2.0/24, limit: unlimited}]")) {
      rules(freeing);
      assertThat(all(own).holds()).as(freeing).isEmpty();
      rules(rule);
      assertThat(all(own).holds()).as(freeing).extracting(BlockedKey::key).containsExactly("ann");
    }
  }

  @Test
  void notesOfFreedKeysMakeRoom() throws Exception {
    rules("id: r, uri: /a, by: user, limit: 1/d");
    IntStream.range(0, 600).forEach(i -> passing(new FakeCall("/a").with("user", "user" + i)));
    rules("id: r, uri: /a, by: user, limit: 2/d");

    member.tick();
    passing(new FakeCall("/a").with("user", "ann"));

    assertThat(all(own).holds()).extracting(BlockedKey::key).containsExactly("ann");
    assertThat(all(own).unseen()).singleElement().asString().contains("some may be missing");
  }

  @Test
  void aClientIsNotFreeWhileAKeyWithTheGivenPartIsHeld() throws Exception {
    rules("id: pair, uri: /a, by: [ip, user], limit: 1/min");
    passing(new FakeCall("/a").with("user", "ann"));
    passing(new FakeCall("/a").with("user", "bob"));

    assertThat(held(ClientQuery.of("pair", "ann", "", "")))
        .singleElement()
        .asString()
        .endsWith("|ann");
  }

  @Test
  void aClientIsNotFreeWhileAnotherRuleHoldsAPartOfTheirKey() throws Exception {
    rules(
        "id: pair, uri: /a, by: [ip, user], limit: 1/min",
        "id: r, uri: /b, by: user, limit: 1/min");
    new FakeCall("/b").with("user", "ann").through(engine);

    assertThat(held(ClientQuery.of("pair", "198.51.100.7|ann", "", ""))).containsExactly("ann");
  }

  @Test
  void aClientIsNotFreeWhileAnotherRuleHoldsTheKeyThatSomeoneElseUsedUp() throws Exception {
    rules(
        "id: address, uri: /a, by: ip, limit: 1/min",
        "id: account, uri: /a, by: 'header:Name', limit: 1/min, always: true");
    passing(new FakeCall("/a").from("198.51.100.1").with("header:Name", "ann"));
    new FakeCall("/a").from("198.51.100.2").with("header:Name", "bob").through(engine);
    passing(new FakeCall("/a").from("198.51.100.2").with("header:Name", "ann"));

    assertThat(held(ClientQuery.of("address", "198.51.100.2", "", "")))
        .containsExactlyInAnyOrder("198.51.100.2", Digests.of("ann"));
  }

  @Test
  void anOrderThatComesBackIsNotCarriedOutTwice() throws Exception {
    rules(RULE);

    member.tick();
    passing(new FakeCall("/a"));
    board.add("orders", ORDER, HOUR);
    member.tick();
    assertThat(passing(new FakeCall("/a"))).isOne();

    board.remove("orders", ORDER);
    member.tick();
    board.add("orders", ORDER, HOUR);
    member.tick();
    assertThat(passing(new FakeCall("/a"))).isZero();
  }

  @Test
  void notesThatCannotBeReadAreNotTakenForNone() throws Exception {
    rules(RULE);
    member.tick();
    board.put("notes:one", "[{\"rule\": \"r\", \"ke", HOUR);

    assertThat(all(other).unseen()).singleElement().asString().contains("some may be missing");
  }

  @Test
  void aBoardThatTakesNoNotesIsSaid() throws Exception {
    rules(RULE);
    Files.createFile(folder.resolve("board"));
    member.tick();

    assertThat(all(own).unseen()).singleElement().asString().contains("takes no notes");
  }

  @Test
  void aJvmLeavesNoFileOnceItsNotesHaveEnded() throws Exception {
    rules(RULE);
    passing(new FakeCall("/a"));
    member.stop();
    bed.advance(HOUR);
    board.items("orders");

    assertThat(folder.resolve("board")).isEmptyDirectory();
  }

  @Test
  void aSlowStoreHoldsUpAnOrderForAboutASecond() throws Exception {
    InvocationHandler slowly =
        (proxy, method, arguments) -> {
          bed.advance(method.getName().equals("peek") ? 100 : 0);
          return method.invoke(store, arguments);
        };
    Store slow =
        (Store)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Store.class}, slowly);
    load("{store: {type: file}, rules: [{id: r, uri: /a, by: user, limit: 1/d}]}");
    member = new LocalBlocks("one", engine, slow, board, bed, bed.health.log);
    engine.onBlocked(member::note);
    member.tick();
    IntStream.range(0, 100).forEach(i -> passing(new FakeCall("/a").with("user", "user" + i)));
    board.add("orders", ORDER, HOUR);
    long start = bed.millis();

    member.tick();

    assertThat(bed.millis() - start).isBetween(1_000L, 2_000L);
  }

  @Test
  void aFloodUnderARuleOfTheStoreLeavesNoDoubtAboutOneClient() throws Exception {
    load(
        """
        store: {type: file}
        rules:
          - {id: r, uri: /a, by: user, limit: 1/d}
          - {id: own, uri: /b, by: user, limit: 1/d, store: memory}
        """);
    IntStream.range(0, 600).forEach(i -> passing(new FakeCall("/a").with("user", "user" + i)));
    ClientQuery ann = ClientQuery.of("r", "ann", "", "");
    member.tick();
    assertThat(all(other).unseen()).anyMatch(line -> line.contains("keeps track of"));
    assertThat(other.find(ann, rule -> List.of()).unseen()).isEmpty();

    passing(new FakeCall("/b").with("user", "ann"));
    IntStream.range(0, 4).forEach(i -> member.tick());
    assertThat(other.find(ann, rule -> List.of()).unseen()).hasSize(1);
  }

  private List<String> held(ClientQuery client) {
    return own.find(client, rule -> List.of()).holds().stream().map(BlockedKey::key).toList();
  }

  private static Findings all(BlockedNow console) {
    return console.find(ClientQuery.search(""), rule -> List.of());
  }
}
