package dev.weir.fleet;

import static dev.weir.base.TestBed.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.config.RulesFile;
import dev.weir.rule.snapshot.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RosterTest {
  private static final long MINUTE = 60_000;

  @TempDir private Path folder;

  @Test
  void keysAndNodesCoverTheHourEvenAfterTheJvmHasStopped() throws Exception {
    TestNode jvm = new TestNode(folder, 0);
    jvm.call("/a", 100);
    jvm.node.sample();
    jvm.bed.advance(50 * MINUTE);
    jvm.call("/a", 7);
    jvm.node.stop();
    NodeReport last = FleetJson.read(FleetJson.write(jvm.node.report()), NodeReport.class).get();

    assertThat(at(55, last).topKeys())
        .extracting(each -> each.key, each -> each.allowed, each -> each.rejected)
        .containsExactly(tuple("192.0.2.1", 2L, 105L));
    assertThat(at(61, last).topKeys())
        .extracting(each -> each.allowed, each -> each.rejected)
        .containsExactly(tuple(0L, 7L));
    assertThat(at(61, last).total(last).rejected).isEqualTo(7);
    assertThat(at(111, last).topKeys()).isEmpty();
  }

  @Test
  void overloadProtectionIsAKeyWhereAllCallersAreOne() throws Exception {
    assertThat(sharedUnder("overload: {by: global}")).containsExactly("overload");
    assertThat(sharedUnder("overload: {}")).isEmpty();
  }

  private Set<String> sharedUnder(String yaml) throws Exception {
    Path file = Files.writeString(folder.resolve("rules.yaml"), yaml);
    return BusyKey.sharedUnder(Snapshot.of(RulesFile.load(file)));
  }

  @Test
  void aKeyThatWasBusyLongAgoGivesWay() {
    KeyTimeline keys = new KeyTimeline();
    for (int i = 0; i < 10; i++) {
      keys.sample(START, List.of(new BusyKey("old" + i, false, 1_000, 0)));
    }
    long now = START + 61 * MINUTE;
    keys.sample(now, List.of(new BusyKey("new", false, 1, 0)));

    assertThat(keys.busiest(now)).map(key -> key.within(now, now).key).containsExactly("new");
  }

  @Test
  void aCallThatIsRejectedAStepAfterItsEntryIsNotAlsoAllowed() {
    Timeline timeline = new Timeline();
    timeline.sample(START, 3, 0, 1);
    timeline.sample(START + MINUTE, 2, 1, 0);
    assertThat(timeline.steps())
        .extracting(step -> step.allowed, step -> step.rejected, step -> step.shadow)
        .containsExactly(tuple(2L, 0L, 0L), tuple(0L, 1L, 0L));

    KeyTimeline keys = new KeyTimeline();
    long now = START + MINUTE;
    keys.sample(START, List.of(new BusyKey("k", false, 3, 0)));
    keys.sample(now, List.of(new BusyKey("k", false, -1, 1)));
    assertThat(keys.busiest(now).get(0).within(now, now))
        .extracting(key -> key.allowed, key -> key.rejected)
        .containsExactly(2L, 1L);
  }

  @Test
  void theKeysOfTheFirstReleaseCountOnlyWhileItIsYoungerThanTheHour() {
    NodeReport old = new NodeReport();
    old.started = START;
    old.topKeys = List.of(new BusyKey("k", false, 5, 0));

    assertThat(at(59, old).topKeys()).hasSize(1);
    assertThat(at(61, old).topKeys()).isEmpty();
    assertThat(at(61, old).tellsKeys(old)).isFalse();
  }

  @Test
  void aRollingDeployLeavesNobodyMissed() {
    List<Member> members = new ArrayList<>();
    for (int i = 1; i <= 10; i++) {
      members.add(jvm("old" + i, 90, i, true));
      members.add(jvm("new" + i, i + 1, 0, false));
    }
    assertThat(roster(0, members).missed()).isEmpty();
    assertThat(roster(0, members).running()).hasSize(10);
  }

  @Test
  void aSilentJvmIsMissedUntilAnotherTakesItsPlaceOrTenMinutesPass() {
    Member killed = jvm("killed", 90, 5, false);
    Member successor = jvm("successor", 2, 0, false);

    assertThat(missed(killed, jvm("other", 90, 0, false))).containsExactly("killed");
    assertThat(missed(killed, successor)).isEmpty();
    assertThat(missed(killed, jvm("restarted", 90, 3, true), successor)).containsExactly("killed");
    assertThat(missed(jvm("long gone", 90, 11, false))).isEmpty();
  }

  private static List<String> missed(Member... members) {
    return roster(0, List.of(members)).missed().stream().map(NodeReport::id).toList();
  }

  /** Its clock is years off, which must not matter. */
  private static Member jvm(
      String id, int startedMinutesAgo, int heardMinutesAgo, boolean stopped) {
    NodeReport report = new NodeReport();
    report.id = id;
    report.started = id.length() * 1_000_000 * MINUTE;
    report.seen = report.started + (startedMinutesAgo - heardMinutesAgo) * MINUTE;
    report.stopped = stopped;
    return new Member(report, heardMinutesAgo == 0, heardMinutesAgo * MINUTE);
  }

  private static Roster at(int minutes, NodeReport report) {
    return roster(minutes, List.of(new Member(report, true, 0)));
  }

  private static Roster roster(int minutes, List<Member> members) {
    long now = START + minutes * MINUTE;
    return new Roster(members, true, true, OptionalLong.of(now), now);
  }
}
