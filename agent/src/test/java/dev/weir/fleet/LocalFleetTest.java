package dev.weir.fleet;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.base.TestBed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFleetTest {
  @TempDir private Path folder;
  private TestNode jvm;
  private LocalFleet fleet;

  @BeforeEach
  void start() throws Exception {
    jvm = new TestNode(folder, 0);
    fleet = open();
  }

  @Test
  void theOneNodeIsThisJvm() {
    jvm.call("/a", 5);
    jvm.bed.health.warn("w", "a rule cannot do its job");

    NodeReport node = fleet.nodes().get(0);
    assertThat(node.id()).isEqualTo(node.host() + ":" + ProcessHandle.current().pid());
    assertThat(node.problems()).containsExactly("a rule cannot do its job");
    assertThat(node.hooks()).containsExactly("a.Hook");
    assertThat(node.allowed()).isEqualTo(2);
    assertThat(node.rejected()).isEqualTo(3);
  }

  @Test
  void theTimelineHoldsEachCallInItsStepForAnHour() {
    jvm.call("/a", 3);
    jvm.node.sample();
    jvm.bed.advance(60_000);
    jvm.call("/trial", 3);

    assertThat(fleet.roster().timeline())
        .hasSize(120)
        .filteredOn(step -> step.allowed > 0)
        .extracting(
            each -> each.time, each -> each.allowed, each -> each.rejected, each -> each.shadow)
        .containsExactly(
            tuple(TestBed.START, 2L, 1L, 0L), tuple(TestBed.START + 60_000, 3L, 0L, 2L));

    jvm.bed.advance(Timeline.SPAN_MILLIS);
    assertThat(fleet.roster().timeline()).hasSize(120).allMatch(step -> step.allowed == 0);
    assertThat(jvm.node.report().steps).isEmpty();
  }

  @Test
  void theHistorySurvivesARestartAndATornLine() throws IOException {
    fleet.record(new Change(1, "n", "put", "rule.搜索", null, "{\n\"limit\": \"1/s\"}"));
    Files.writeString(folder.resolve("data/history-shop.jsonl"), "\n{\"time\":2,\"no", APPEND);
    open().record(new Change(3, "n", "delete", "rule.a", "off", null));

    assertThat(open().history())
        .extracting(
            change -> change.time,
            change -> change.field,
            change -> change.before,
            change -> change.after)
        .containsExactly(
            tuple(3L, "rule.a", "off", null), tuple(1L, "rule.搜索", null, "{\n\"limit\": \"1/s\"}"));
  }

  @Test
  void theHistoryIsCappedInEntriesAndOnDisk() throws IOException {
    String value = "x".repeat(60_000);
    for (int i = 1; i <= 1_100; i++) {
      fleet.record(new Change(i, "n", "put", "rule.a", value, value));
    }

    assertThat(fleet.history())
        .hasSize(500)
        .first()
        .extracting(change -> change.time)
        .isEqualTo(1_100L);
    try (Stream<Path> files = Files.list(folder.resolve("data"))) {
      assertThat(files.mapToLong(file -> file.toFile().length()).sum()).isLessThan(2_200_000);
    }
  }

  @Test
  void aHistoryThatCannotBeWrittenIsAnErrorUntilItHasTakenTheChange() throws IOException {
    Files.createFile(folder.resolve("data"));
    fleet.record(new Change(1, "n", "put", "rule.a", null, "off"));
    assertThat(jvm.bed.log())
        .anyMatch(line -> line.contains("ERROR history: a change is in force"));
    fleet.retry();
    assertThat(jvm.bed.health.degraded()).isTrue();

    Files.delete(folder.resolve("data"));
    fleet.retry();
    assertThat(jvm.bed.health.degraded()).isFalse();
    assertThat(fleet.history()).extracting(change -> change.field).containsExactly("rule.a");
  }

  private LocalFleet open() {
    return new LocalFleet(jvm.node, folder.resolve("data"), "shop", jvm.bed.health);
  }
}
