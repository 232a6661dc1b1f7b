package dev.weir.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.gson.Gson;
import dev.weir.base.Durations;
import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.config.dynamic.DynamicFile;
import dev.weir.config.dynamic.DynamicRules;
import dev.weir.edit.Editor;
import dev.weir.edit.EntryWords;
import dev.weir.edit.Intent;
import dev.weir.edit.Plan;
import dev.weir.engine.Engine;
import dev.weir.fleet.Member;
import dev.weir.fleet.NodeReport;
import dev.weir.fleet.Roster;
import dev.weir.rule.Config;
import dev.weir.rule.Mode;
import dev.weir.store.memory.MemoryStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dynamic entry {@code overload}: what it puts in force, and how an edit of it is planned. */
class OverloadSwitchTest {
  private final TestBed bed = new TestBed();
  private final List<Member> fleet = new ArrayList<>();
  @TempDir private Path folder;
  private RuleBook book;
  private DynamicRules dynamic;

  @BeforeEach
  void start() {
    Engine engine = new Engine(new MemoryStore(1 << 20, bed, bed.health), bed, bed.health);
    book = new RuleBook(engine, Config.EMPTY.store, bed, bed.health);
    book.file(Config.EMPTY);
    dynamic = new DynamicRules(new DynamicFile(folder, "shop", bed), book, bed, bed.health);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          app: shop             | enforce            | ENFORCE | OFF
          overload: {mode: off} | "Shadow"           | SHADOW  | OFF
          overload: {}          | off                | OFF     | ENFORCE
          overload: {}          | {"mode": "shadow"} | SHADOW  | ENFORCE
          """)
  void theEntrySetsTheModeUntilItIsDeleted(String file, String value, Mode set, Mode after)
      throws Exception {
    load(file);

    dynamic.put("overload", value, null);
    assertThat(mode()).isEqualTo(set);
    assertThat(bed.log()).anyMatch(line -> line.contains("entries in force: 1; overload " + set));

    dynamic.delete("overload", null);
    assertThat(mode()).isEqualTo(after);
  }

  @Test
  void aReloadChangesTheSettingsAndKeepsTheEntrysMode() throws Exception {
    dynamic.put("overload", "shadow", null);
    load("overload: {max-wait: 1s}");

    assertThat(mode()).isEqualTo(Mode.SHADOW);
    assertThat(book.snapshot().overload.maxWaitMillis).isEqualTo(1000);
  }

  @Test
  void itIsOffWhileLimitingIsOffAndThePreviewSaysSo() throws Exception {
    dynamic.put("enabled", "false", null);

    assertThat(save("'set': {'mode': 'enforce'}").answer().get("warnings"))
        .asString()
        .contains("Limiting is off");
    assertThat(mode()).isEqualTo(Mode.OFF);

    dynamic.delete("enabled", null);
    assertThat(mode()).isEqualTo(Mode.ENFORCE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true                                | use one of enforce, shadow, off
          shadw                               | did you mean 'shadow'?
          {"expires": "2030-01-01T00:00:00Z"} | the mode is missing
          {"mode": "off", "by": "ip"}         | unknown key 'by'
          """)
  void anyOtherValueIsRefused(String value, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> dynamic.put("overload", value, null))
        .withMessageContaining(advice);
  }

  @Test
  void anEditSaysWhatHoldsBeforeAndAfter() throws Exception {
    Plan plan = save("'set': {'mode': 'enforce'}");

    assertThat(plan.value()).isEqualTo("enforce");
    assertThat(plan.answer().get("now")).asString().contains("is off, by the rules file");
    assertThat(plan.answer().get("after")).asString().contains("is on: ");
    assertThat(plan.answer()).containsEntry("warnings", List.of());
    assertThat(editor().inForce("overload")).isEqualTo(plan.answer().get("after"));
    assertThat(plan("'set': {'mode': 'enforce'}").obstacle()).isEqualTo("Nothing would change.");

    assertThat(save("'remove': true").answer().get("after")).isEqualTo(plan.answer().get("now"));
    assertThat(dynamic.list()).isEmpty();
  }

  @Test
  void aModeForAnHourEndsByItselfAndCanBeRevived() throws Exception {
    load("overload: {}");
    Plan plan = save("'set': {'mode': 'off', 'lasts': 'hour'}");
    assertThat(plan.answer().get("later")).asString().contains("is on, by the rules file");
    assertThat(editor().inForce("overload")).contains("is off", "Until 2026-01-01 01:00:00");
    assertThat(mode()).isEqualTo(Mode.OFF);

    bed.advance(Durations.HOUR);
    book.expire();
    assertThat(mode()).isEqualTo(Mode.ENFORCE);

    assertThat(save("'set': {}").value()).contains("2026-01-01T02:00:00Z");
    assertThat(mode()).isEqualTo(Mode.OFF);
  }

  @Test
  void anEditChangesTheSpellingThatDecides() throws Exception {
    dynamic.put("overload ", "enforce", null);

    save("'set': {'mode': 'shadow'}");

    assertThat(mode()).isEqualTo(Mode.SHADOW);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "set": {"on": true}                      | overload has a mode
          "set": {"mode": "on"}                    | overload has a mode
          "set": {"mode": "off", "lasts": "never"} | Choose how long
          "remove": true                           | no dynamic entry to remove
          """)
  void aWrongEditCannotBeSaved(String intent, String obstacle) {
    assertThat(plan(intent).obstacle()).contains(obstacle);
  }

  @Test
  void thePreviewWarnsOfAJvmThatWouldSkipTheEntry() throws Exception {
    fleet.add(new Member(new Gson().fromJson("{id: old}", NodeReport.class), true, 0));

    assertThat(save("'set': {'mode': 'enforce'}").answer().get("warnings"))
        .asString()
        .contains("Weir 1.0 cannot read this entry, and runs on old.");
    assertThat(editor().inForce("overload")).contains("Weir 1.0 cannot read this entry");
    assertThat(plan("'remove': true").answer()).containsEntry("warnings", List.of());
  }

  @Test
  void theHistoryNamesItInPlainWords() {
    assertThat(EntryWords.subject("overload")).isEqualTo("Overload protection");
    assertThat(EntryWords.differences("overload", "shadow", "enforce", ZoneOffset.UTC))
        .singleElement()
        .asString()
        .contains("Mode", "shadow", "enforce");
  }

  private void load(String yaml) throws Exception {
    book.file(RulesFile.load(Files.writeString(folder.resolve("rules.yaml"), yaml)));
  }

  private Mode mode() {
    return book.snapshot().overload.mode;
  }

  private Editor editor() {
    Roster roster = new Roster(fleet, false, true, OptionalLong.empty(), bed.millis());
    return new Editor(dynamic, List.of(), roster, true);
  }

  private Plan plan(String members) {
    return editor().plan(Intent.parse("{'entry': 'overload', " + members + "}"));
  }

  private Plan save(String members) throws Exception {
    Plan plan = plan(members);
    assertThat(plan.obstacle()).isNull();
    if (plan.value() == null) {
      dynamic.delete(plan.field(), plan.expectedTag());
    } else {
      dynamic.put(plan.field(), plan.value(), plan.expectedTag());
    }
    return plan;
  }
}
