package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weir.config.RulesFile;
import dev.weir.console.server.Json;
import dev.weir.fleet.FleetJson;
import dev.weir.fleet.Member;
import dev.weir.fleet.NodeReport;
import dev.weir.fleet.Roster;
import dev.weir.fleet.TestNode;
import dev.weir.overload.OverloadStatus;
import dev.weir.overload.OverloadStatus.Heavy;
import dev.weir.overload.OverloadStatus.Incident;
import dev.weir.overload.OverloadStatus.Strained;
import dev.weir.rule.snapshot.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From each JVM's status, through its report, to the fleet's answer. */
class OverloadApiTest {
  private static final OverloadStatus CALM =
      new OverloadStatus(null, 3, List.of(), List.of(), List.of(), 0, 0);

  @TempDir private Path folder;
  private TestNode jvm;

  @BeforeEach
  void start() throws Exception {
    jvm = new TestNode(folder, 0);
    jvm.bed.advance(3_600_000);
    load("overload: {}");
  }

  @Test
  void theFiguresOfSeveralJvmsAreAddedUp() {
    JsonObject fleet =
        answer(
            heard(CALM),
            heard(overloaded(1_000, 400, new Heavy("bot", false, 0.9, 70))),
            heard(
                overloaded(
                    2_000,
                    900,
                    new Heavy("bot", false, 0.5, 30),
                    new Heavy("192.0.2.1", true, 0.2, 1))));

    assertThat(figures(fleet)).isEqualTo("enforce true 16 43");
    assertThat(fleet.get("strained"))
        .isEqualTo(json("[{name: a.B.c, at_entry: false, usual_ms: 20.0, present_ms: 900.0}]"));
    assertThat(fleet.get("heaviest"))
        .isEqualTo(
            json(
                """
                [{key: bot, by: [user], share: 0.7, turned_away: 100},
                 {key: 192.0.2.1, by: [ip], share: 0.1, turned_away: 1}]
                """));
    assertThat(each(fleet, "incidents", "started"))
        .containsExactly("1970-01-01T00:00:02Z", "1970-01-01T00:00:01Z");
  }

  @Test
  void aJvmOfTheFirstReleaseIsUnknown() {
    Member old = new Member(FleetJson.read("{\"id\": \"old:1\"}", NodeReport.class).get(), true, 0);

    assertThat(figures(answer(heard(CALM)))).isEqualTo("enforce false null 3");
    assertThat(figures(answer(heard(CALM), old))).isEqualTo("enforce null null 3");
    assertThat(each(answer(heard(CALM), old), "nodes", "in_flight")).containsExactly("3", "null");
    assertThat(figures(answer(old))).isEqualTo("null null null null");
    assertThat(figures(answer())).isEqualTo("null null null null");
  }

  @Test
  void aJvmThatIsNotHeardIsUnknownAndSoIsTheEndOfItsIncident() {
    NodeReport last = jvm.reportWith(overloaded(1_000, 400));
    for (Member unheard :
        List.of(new Member(last, false, 11_000), new Member(last, true, 0).outOfSight(5_000))) {
      JsonObject fleet = answer(heard(CALM), unheard);

      assertThat(figures(fleet)).isEqualTo("enforce null null 3");
      assertThat(fleet.getAsJsonArray("strained")).isEmpty();
      assertThat(each(fleet, "incidents", "active")).containsExactly("null");
    }
  }

  @Test
  void aJvmThatHasStoppedLeavesOnlyItsIncidents() {
    Member running = heard(CALM);
    jvm.node.stop();
    JsonObject fleet = answer(running, heard(overloaded(1_000, 400)));

    assertThat(figures(fleet)).isEqualTo("enforce false null 3");
    assertThat(fleet.getAsJsonArray("nodes")).hasSize(1);
    assertThat(fleet.getAsJsonArray("incidents")).hasSize(1);
  }

  @Test
  void aConsoleByItselfGivesTheStrongestMode() throws Exception {
    load("rules: []");
    Member off = heard(CALM);
    load("overload: {mode: shadow}");
    JsonObject fleet = answer(off, heard(CALM));

    assertThat(text(fleet.get("mode"))).isEqualTo("shadow");
    assertThat(each(fleet, "nodes", "mode")).containsExactly("off", "shadow");
  }

  @Test
  void aReportStaysSmallAndReadableWhateverTheStatusHolds() {
    String name = "x".repeat(5_000);
    List<Strained> strained = Collections.nCopies(99, new Strained(name, true, -1.0, Double.NaN));
    List<Heavy> heaviest = Collections.nCopies(99, new Heavy(name, false, 1 / 3.0, 5));
    List<Incident> incidents =
        Collections.nCopies(99, new Incident(1, 2L, false, strained, heaviest, 5));

    NodeReport report =
        jvm.reportWith(new OverloadStatus(1, -1, strained, heaviest, incidents, 99, 5));

    assertThat(FleetJson.write(report)).hasSizeLessThan(100_000);
  }

  private void load(String yaml) throws Exception {
    jvm.engine.publish(
        Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("rules.yaml"), yaml))));
  }

  private static OverloadStatus overloaded(long since, double millis, Heavy... callers) {
    List<Strained> strained = List.of(new Strained("a.B.c", false, 20.0, millis));
    Incident incident = new Incident(since, null, false, strained, List.of(callers), 9);
    return new OverloadStatus(8, 20, strained, List.of(callers), List.of(incident), 1, 9);
  }

  private Member heard(OverloadStatus status) {
    return new Member(jvm.reportWith(status), true, 0);
  }

  private static JsonObject answer(Member... members) {
    Roster roster = new Roster(List.of(members), true, true, OptionalLong.of(0), 0);
    return json(Json.write(OverloadApi.answer(roster))).getAsJsonObject();
  }

  private static String figures(JsonObject fleet) {
    List<String> names = List.of("mode", "active", "limit", "in_flight");
    return String.join(" ", Json.each(names, name -> text(fleet.get(name))));
  }

  private static List<String> each(JsonObject fleet, String list, String name) {
    return Json.each(
        fleet.getAsJsonArray(list).asList(), item -> text(item.getAsJsonObject().get(name)));
  }

  private static String text(JsonElement value) {
    return value.isJsonNull() ? "null" : value.getAsString();
  }

  private static JsonElement json(String text) {
    return JsonParser.parseString(text);
  }
}
