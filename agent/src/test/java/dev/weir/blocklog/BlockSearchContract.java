package dev.weir.blocklog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Digests;
import dev.weir.base.Durations;
import dev.weir.base.TestBed;
import dev.weir.rejections.Traced;
import dev.weir.rule.source.Identity;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every home of the block log finds and adds up. */
public abstract class BlockSearchContract {
  protected static final long NOW = TestBed.START;
  protected static final long RETENTION = 30 * Durations.DAY;
  static final long CAP = 1 << 20;

  protected final TestBed bed = new TestBed();
  protected final BlockLimits limits =
      new BlockLimits(RETENTION, CAP, () -> ZoneId.of("Asia/Kathmandu"), bed);
  protected BlockLog log;

  /** Another view of the same home, which is empty when a test begins. */
  protected abstract BlockLog open(String app) throws Exception;

  @BeforeEach
  protected void openLog() throws Exception {
    log = open("shop");
  }

  @AfterEach
  protected void closeLog() {
    log.close();
  }

  @Test
  protected void filtersTakeAValueOrItsDigest() throws IOException {
    String digest = Digests.of("token");
    log.append(List.of(row(NOW, digest), row(NOW + 1, "ann"), row(NOW + 2, "")));
    assertThat(users(new BlockQuery().user("token"))).containsExactly(digest);
    assertThat(users(new BlockQuery().key("token"))).containsExactly(digest);
    assertThat(users(new BlockQuery().key(digest))).containsExactly(digest);
    assertThat(users(new BlockQuery().user("192.0.2.1"))).containsExactly("");
    assertThat(users(new BlockQuery().ip("192.0.2.1").rule("search"))).hasSize(3);
    assertThat(users(new BlockQuery().user("ann").rule("login"))).isEmpty();
    assertThat(users(new BlockQuery().ip("192.0.2.2"))).isEmpty();
  }

  @Test
  protected void groupsKeepRealAndShadowApart() throws IOException {
    long midnight = Instant.parse("2025-12-31T18:15:00Z").toEpochMilli();
    log.append(
        List.of(
            new BlockRow(midnight - 1, texts("ann", "login"), false, 2),
            new BlockRow(midnight, texts("ann", "search"), true, 3),
            new BlockRow(midnight, texts("", "search"), false, 7)));
    assertThat(groups(BlockGroup.By.USER)).containsExactly("192.0.2.1 7 0", "ann 2 3");
    assertThat(groups(BlockGroup.By.RULE)).containsExactly("search 7 3", "login 2 0");
    assertThat(groups(BlockGroup.By.DAY)).containsExactly("2025-12-31 2 0", "2026-01-01 7 3");
  }

  @Test
  protected void aCallThatTwoRulesRefusedCountsTwiceOnlyByRule() throws IOException {
    BlockRecorder recorder = new BlockRecorder(log, "web:1", () -> true, bed, bed.health);
    // All in one millisecond, where only the recorder can keep them apart.
    for (String rules : List.of("a", "b", "a b", "b c", "c")) {
      recorder.record(NOW, refusedBy("ann", rules), false, Traced.NONE);
    }
    recorder.record(NOW, refusedBy("ann", "d e"), true, Traced.NONE);
    bed.advance(1_000);
    recorder.tick();

    assertThat(groups(BlockGroup.By.USER)).containsExactly("ann 5 1");
    assertThat(groups(BlockGroup.By.DAY)).containsExactly("2026-01-01 5 1");
    assertThat(groups(BlockGroup.By.RULE))
        .containsExactly("b 3 0", "a 2 0", "c 2 0", "d 0 1", "e 0 1");
    assertThat(log.groups(new BlockQuery().rule("b"), BlockGroup.By.DAY).get(0).count())
        .isEqualTo(3);
  }

  @Test
  protected void aFloodThatTwoRulesRefusedStillCountsOnce() throws IOException {
    BlockRecorder recorder = new BlockRecorder(log, "web:1", () -> true, bed, bed.health);
    for (int i = 0; i < 3_000; i++) {
      recorder.record(
          NOW + i / 4, refusedBy("u" + i, List.of("a", "b", "a b").get(i % 3)), false, Traced.NONE);
    }
    for (int tick = 0; tick < 2; tick++) {
      bed.advance(4_000);
      recorder.tick();
    }
    assertThat(groups(BlockGroup.By.DAY)).containsExactly("2026-01-01 3000 0");
    assertThat(groups(BlockGroup.By.RULE)).containsExactly("a 2000 0", "b 2000 0");
  }

  @Test
  protected void rowsThatDifferInTimeOrCountAreDifferentCalls() throws IOException {
    log.append(
        List.of(
            new BlockRow(NOW, texts("ann", "a"), false, 4),
            new BlockRow(NOW + 1, texts("ann", "b"), false, 4),
            new BlockRow(NOW + 1, texts("ann", "c"), false, 1)));
    assertThat(groups(BlockGroup.By.USER)).containsExactly("ann 9 0");
  }

  private static List<String> refusedBy(String user, String rules) {
    return Stream.of(rules.split(" ", -1)).flatMap(rule -> texts(user, rule).stream()).toList();
  }

  @Test
  protected void aSearchTriesUserAddressAndEachPartOfAKey() throws IOException {
    String bob = Digests.of("bob");
    log.append(
        List.of(
            caller("user", "Alice", "192.0.2.1", "192.0.2.1"),
            caller("accent", "Émile", "192.0.2.10", "Émile"),
            caller("secret", "", "192.0.2.2", "192.0.2.2|" + bob),
            caller("v6", "", "2001:db8::a", "2001:db8::/64"),
            caller("shared", "", "192.0.2.3", "")));
    Map.of(
            "user", List.of("aLICE", "192.0.2.1", "::ffff:192.0.2.1"),
            "accent", List.of("émile", "ÉMILE"),
            "secret", List.of("bob", "Bob", bob.toUpperCase(Locale.ROOT)),
            "v6", List.of("2001:0DB8:0::A", "[2001:db8::a]:443", "2001:db8::b", "2001:DB8:0::/64"),
            "shared", List.of("shared"))
        .forEach(
            (rule, typed) ->
                assertThat(typed)
                    .allSatisfy(each -> assertThat(found(each)).containsExactly(rule)));
    assertThat(List.of("ali", "%", "_____", "192.0.2", "😀"))
        .allSatisfy(each -> assertThat(found(each)).isEmpty());
    assertThat(log.rows(new BlockQuery().key("shared"))).hasSize(1);
  }

  private static BlockRow caller(String rule, String user, String ip, String key) {
    return new BlockRow(
        NOW, List.of("web:1", rule, "rate", "5/min", "", "/", user, ip, key), false, 1);
  }

  private List<String> found(String typed) throws IOException {
    BlockQuery query = new BlockQuery().search(new BlockSearch(typed, List.of(), Identity.DEFAULT));
    return log.rows(query).stream().map(row -> row.text(BlockRow.Field.RULE)).toList();
  }

  @Test
  protected void shadowAndRealRowsCanBeAskedForAlone() throws IOException {
    log.append(List.of(row(NOW, "real"), new BlockRow(NOW, texts("trial", "search"), true, 1)));
    assertThat(users(new BlockQuery().shadow(true))).containsExactly("trial");
    assertThat(users(new BlockQuery().shadow(false))).containsExactly("real");
  }

  protected static BlockRow row(long time, String user) {
    return new BlockRow(time, texts(user, "search"), false, 1);
  }

  static List<String> texts(String user, String rule) {
    return List.of("web:1", rule, "rate", "5/min", "shop.find", "/find", user, "192.0.2.1", user);
  }

  protected List<String> users(BlockQuery query) throws IOException {
    return log.rows(query).stream().map(row -> row.text(BlockRow.Field.USER)).toList();
  }

  protected List<String> groups(BlockGroup.By by) throws IOException {
    return log.groups(new BlockQuery(), by).stream()
        .map(group -> group.group + " " + group.count() + " " + group.shadow())
        .toList();
  }
}
