package dev.weir.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.gson.Gson;
import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.config.dynamic.DynamicFile;
import dev.weir.config.dynamic.DynamicRules;
import dev.weir.config.dynamic.DynamicRules.StaleTagException;
import dev.weir.engine.Engine;
import dev.weir.limit.Algorithm;
import dev.weir.rule.Config;
import dev.weir.rule.Rule;
import dev.weir.rule.RuleSource;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.store.memory.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From the entries' file to the snapshot. */
class DynamicRulesTest {
  private static final String RULES =
      """
      store: file
      rules:
        - {id: api, uri: /api/**, limit: 9/s, algorithm: token-bucket, burst: 20, message: Easy}
        - {id: find, method: 'a.B#find', limit: 5/s}
      """;

  private final TestBed bed = new TestBed();
  @TempDir private Path folder;
  private RuleBook book;
  private DynamicRules dynamic;

  @BeforeEach
  void start() throws Exception {
    Config config = load(RULES);
    Engine engine = new Engine(new MemoryStore(1 << 20, bed, bed.health), bed, bed.health);
    book = new RuleBook(engine, config.store, bed, bed.health);
    book.file(config);
    dynamic = new DynamicRules(new DynamicFile(folder, "shop", bed), book, bed, bed.health);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          15                                      | interval: 15s
          ' 15 Seconds '                          | interval: 15s
          10 / Minute                             | limit: 10/min
          10 per min                              | limit: 10/min
          "10/min"                                | limit: 10/min
          Unlimited                               | limit: unlimited
          ["1/s", "9/min"]                        | limit: [1/s, 9/min]
          {"limit":"1\\/s",\t"shared":true}       | limit: 1/s, shared: true
          {limit: 1/s, mode: Shadow, ban: 1 hour} | limit: 1/s, mode: shadow, ban: 1h
          """)
  void aValueMeansWhatItsFieldsMeanInTheFile(String value, String fields) throws Exception {
    dynamic.put("dyn.a.B.c", value, null);
    Config file = load("rules: [{name: a.B.c, by: user, " + fields + "}]");
    assertThat(rule("a.B.c").spec.values()).hasToString(file.rules.get(0).values().toString());
    assertThat(rule("a.B.c").spec.source()).isEqualTo(RuleSource.DYNAMIC);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"limit\": 10",
        "\"limit\": \"1/fortnight\"",
        "\"limit\": \"1/s\", \"burst\": 5",
        "\"limit\": \"17/s\", \"algorithm\": \"sliding-window\"",
        "\"mode\": \"shadow\""
      })
  void aRefusalReadsAsItDoesForTheFile(String fields) {
    Throwable ofFile =
        catchThrowable(() -> load("store: file\nrules: [{uri: /a, " + fields + "}]"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> dynamic.put("dynuri./a", "{" + fields + "}", null))
        .withMessage(ofFile.getMessage().replaceFirst(".*?:\\d+:\\d+: ", ""));
    assertThat(folder.toFile().list()).containsExactly("rules.yaml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dny.a.B.c | 15                                  | unknown field
          dyn./a    | 15                                  | a name has no slash
          dyn.a.B.c | ''                                  | the value is missing
          dyn.a.B.c | 0                                   | out of range
          dyn.a.B.c | soon                                | unknown value
          dyn.a.B.c | {"limit":"1/s"                      | bracket
          rule.nope | off                                 | no rule has this id
          enabled   | maybe                               | neither true nor false
          rule.api  | {"limt":"1/s"}                      | did you mean 'limit'
          rule.api  | {"algorithm":"fixed-window"}        | only a token bucket has a burst
          rule.api  | {"expires":"tomorrow"}              | not an instant
          rule.api  | {"expires":"2020-01-01T00:00:00Z"}  | in the past
          rule.api  | {"response":{"status":200}}         | may not set response
          rule.api  | {"by":["ip","param:a"]}             | counts only by
          rule.api  | {"by":"attribute:a.b"}              | counts only by
          rule.api  | {limit: &a 1/s, message: *a}        | alias
          rule.find | {"by":"arg:0.close"}                | counts only by
          rule.find | {"throw":"a.Boom"}                  | may not set throw
          rule.find | {"return":true}                     | may not set return
          rule.find | {"wait":"1h"}                       | may not set wait
          rule.find | {"method":"a.B#other"}              | unknown key 'method'
          """)
  void aBadEntryIsRefusedWithItsCause(String field, String value, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> dynamic.put(field, value, null))
        .withMessageContaining(cause);
    assertThat(dynamic.list()).isEmpty();
  }

  @Test
  void anEntryCannotMakeEachCallChargeEndlessKeys() throws Exception {
    List<String> limits = IntStream.rangeClosed(1, 17).mapToObj(n -> n + "/" + n + "s").toList();
    dynamic.put("dynuri./a", limits.subList(0, 16).toString(), null);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> dynamic.put("dynuri./a", limits.toString(), null))
        .withMessageContaining("at most 16 limits");
  }

  @Test
  void nothingIsFilledInFromTheEnvironment() throws Exception {
    dynamic.put("rule.api", "{\"message\": \"${PATH} ${file:rules.yaml}\"}", null);
    assertThat(rule("api").message()).isEqualTo("${PATH} ${file:rules.yaml}");
  }

  @Test
  void anEntryChangesOnlyItsOwnFieldsAndOutlivesAReload() throws Exception {
    dynamic.put("rule.api", "15", null);
    book.file(load(RULES.replace("Easy", "Slow")));
    assertThat(rule("api").algorithm).isEqualTo(Algorithm.SLIDING_WINDOW);
    assertThat(rule("api").by).hasToString("[ip]");
    assertThat(rule("api").message()).isEqualTo("Slow");
    assertThat(rule("api").spec.target.defaultId()).isEqualTo("/api/**");

    dynamic.delete("rule.api", null);
    assertThat(rule("api").algorithm).isEqualTo(Algorithm.TOKEN_BUCKET);
  }

  @Test
  void aChangeAppliesToADynamicRuleTooAndOffAloneIsNoRule() throws IOException {
    store(Map.of("rule./x", "shadow", "dynuri./x", "1/s", "dynuri./y", "off"));
    assertThat(rule("/x").shadow).isTrue();
    assertThat(book.snapshot().rules()).extracting(Rule::id).containsExactly("api", "find", "/x");
    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void aSwitchIsOffIfEitherLayerSaysSo() throws Exception {
    dynamic.put("enabled", "No", null);
    assertThat(book.snapshot().methodRules()).isEmpty();
    assertThat(book.snapshot().logEnabled).isTrue();
    dynamic.put("enabled", "1", null);
    dynamic.put("log.enabled", "0", null);
    assertThat(book.snapshot().enabled).isTrue();
    assertThat(book.snapshot().logEnabled).isFalse();
    book.file(load("enabled: false"));
    assertThat(book.snapshot().enabled).isFalse();
  }

  @Test
  void aStaleTagWritesNothing() throws Exception {
    String first = dynamic.put("rule.api", "1/s", null).tag();
    new DynamicFile(folder, "shop", bed).write("rule.api", "2/s", null);
    assertThatThrownBy(() -> dynamic.put("rule.api", "3/s", first))
        .isInstanceOf(StaleTagException.class);
    assertThatThrownBy(() -> dynamic.delete("rule.api", first))
        .isInstanceOf(StaleTagException.class);
    assertThat(rule("api").rates.get(0).count).isEqualTo(2);

    String third = dynamic.put("rule.api", "3/s", dynamic.list().get(0).tag()).tag();
    dynamic.delete("rule.api", third);
    assertThat(dynamic.list()).isEmpty();
    assertThatThrownBy(() -> dynamic.put("rule.api", "4/s", third))
        .isInstanceOf(StaleTagException.class);
  }

  @Test
  void aBadEntryIsReportedOnceAndTheOthersHold() throws Exception {
    store(Map.of("dynuri./ok", "15", "rule.api", "x".repeat(70_000)));
    book.file(load(RULES));
    assertThat(logged("ERROR")).singleElement().asString().contains("rule.api", "64 KB");
    assertThat(rule("/ok").rates).hasSize(1);
    assertThat(dynamic.list().get(1).problem).contains("64 KB");

    dynamic.delete("rule.api", null);
    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void onlyAChangeOrAnExpiryPublishes() throws Exception {
    dynamic.put("rule.api", "{\"mode\":\"shadow\",\"expires\":\"2026-01-01T09:00+08:00\"}", null);
    Snapshot before = book.snapshot();
    bed.advance(3_599_999);
    dynamic.refresh();
    book.expire();
    assertThat(book.snapshot()).isSameAs(before);

    bed.advance(1);
    book.expire();
    assertThat(rule("api").shadow).isFalse();
    assertThat(dynamic.list().get(0).expired).isTrue();
    assertThat(logged("dynamic rules changed: rule.api")).hasSize(2);
  }

  @Test
  void anUnreadableSourceLeavesTheLastRulesAndIsTriedAgainAtOnce() throws Exception {
    DynamicPoll poll = new DynamicPoll(dynamic, 60_000, bed);
    dynamic.put("rule.api", "shadow", null);
    Files.writeString(folder.resolve("dynamic-shop.json"), "{");
    poll.run();
    assertThat(rule("api").shadow).isTrue();
    assertThat(logged("ERROR")).singleElement().asString().contains("dynamic-shop.json", "damaged");

    Files.delete(folder.resolve("dynamic-shop.json"));
    poll.run();
    assertThat(rule("api").shadow).isFalse();
    assertThat(bed.health.degraded()).isFalse();
  }

  @Test
  void tenThousandEntriesAreTheLimit() throws Exception {
    Map<String, String> entries = new HashMap<>(Map.of("enabled", "true"));
    for (int i = 0; i < 10_000; i++) {
      entries.put("dynuri./" + i, "15");
    }
    store(entries);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> dynamic.put("rule.api", "off", null))
        .withMessageContaining("10,000");

    entries.put("rule.api", "off");
    store(entries);
    assertThat(logged("ERROR")).singleElement().asString().contains("10,000");
    assertThat(book.snapshot().rules()).hasSize(10_002);
    dynamic.delete("dynuri./0", null);
    assertThat(dynamic.refresh()).isTrue();
  }

  @Test
  void aFailedWriteIsAnAlarmUntilWritingWouldWork() throws Exception {
    Path inTheWay = Files.createDirectory(folder.resolve("dynamic-shop.json.new"));
    assertThatIOException().isThrownBy(() -> dynamic.put("dynuri./a", "1/s", null));
    dynamic.refresh();
    assertThat(bed.health.problems()).singleElement().asString().contains("not saved");

    Files.delete(inTheWay);
    dynamic.refresh();

    assertThat(bed.health.problems()).isEmpty();
    assertThat(dynamic.list()).isEmpty();
  }

  private void store(Map<String, String> entries) throws IOException {
    String json = new Gson().toJson(Map.of("version", 1, "entries", entries));
    Files.writeString(folder.resolve("dynamic-shop.json"), json);
    dynamic.refresh();
  }

  private Config load(String yaml) throws Exception {
    return RulesFile.load(Files.writeString(folder.resolve("rules.yaml"), yaml));
  }

  private Rule rule(String id) {
    return book.snapshot().rules().stream().filter(r -> r.id().equals(id)).findAny().orElseThrow();
  }

  private List<String> logged(String word) {
    return bed.log().stream().filter(line -> line.contains(word)).toList();
  }
}
