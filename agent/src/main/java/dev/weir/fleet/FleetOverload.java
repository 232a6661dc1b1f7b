package dev.weir.fleet;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toList;

import dev.weir.fleet.OverloadReport.Heavy;
import dev.weir.fleet.OverloadReport.Strained;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JVMs' overload reports at one reading, added up. A JVM that is unknown adds nothing. */
public final class FleetOverload {
  /** The JVMs that run, or may. One that has stopped or has been replaced is not among them. */
  public final List<Member> members = new ArrayList<>();

  private final List<OverloadReport> known = new ArrayList<>();

  public FleetOverload(Roster roster) {
    List<NodeReport> missed = roster.missed();
    for (Member member : roster.members) {
      if (!member.gone() || missed.contains(member.report)) {
        members.add(member);
      }
      OverloadReport report = now(member);
      if (report != null) {
        known.add(report);
      }
    }
  }

  /** What holds in this JVM now. Null if it runs 1.0, or its report is not a recent one. */
  public static @Nullable OverloadReport now(Member member) {
    return member.live() ? member.report.overload : null;
  }

  /** Whether any JVM has an incident. Null if none is known to, but one is unknown. */
  public @Nullable Boolean active() {
    if (known.stream().anyMatch(report -> report.active)) {
      return true;
    }
    return (known.isEmpty() || known.size() < members.size()) ? null : Boolean.FALSE;
  }

  /** The sum over the JVMs that hold calls back. Null if none does. */
  public @Nullable Integer limit() {
    return sum(report -> report.limit);
  }

  /** The sum over the JVMs that watch their calls. Null if none does. */
  public @Nullable Integer inFlight() {
    return sum(report -> report.inFlight);
  }

  /** Since each JVM started. Null if no JVM is known. */
  public @Nullable Long turnedAway() {
    return known.stream().map(report -> report.turnedAway).reduce(Long::sum).orElse(null);
  }

  private @Nullable Integer sum(Function<OverloadReport, @Nullable Integer> figure) {
    return known.stream().map(figure).filter(Objects::nonNull).reduce(Integer::sum).orElse(null);
  }

  /** The slowest first, each with the figures of the JVM in which it is slowest. */
  public List<Strained> strained() {
    Map<String, Strained> byName = new LinkedHashMap<>();
    known.stream()
        .flatMap(report -> report.strained.stream())
        .sorted(comparingDouble(each -> -each.presentMillis))
        .forEachOrdered(each -> byName.putIfAbsent(each.name, each));
    return byName.values().stream().limit(OverloadReport.MOST_LISTED).collect(toList());
  }

  /** The heaviest first. A caller's share is its mean over the JVMs that have an incident. */
  public List<Heavy> heaviest() {
    List<OverloadReport> active = known.stream().filter(report -> report.active).collect(toList());
    Map<List<?>, List<Heavy>> byCaller = new LinkedHashMap<>();
    for (OverloadReport report : active) {
      for (Heavy one : report.heaviest) {
        byCaller.computeIfAbsent(Arrays.asList(one.by, one.key), any -> new ArrayList<>()).add(one);
      }
    }
    return byCaller.values().stream()
        .map(inEach -> together(inEach, active.size()))
        .sorted(comparingDouble(each -> -each.share))
        .limit(OverloadReport.MOST_LISTED)
        .collect(toList());
  }

  private static Heavy together(List<Heavy> inEach, int jvms) {
    return new Heavy(
        inEach.get(0).key,
        inEach.get(0).by,
        inEach.stream().mapToDouble(one -> one.share).sum() / jvms,
        inEach.stream().mapToLong(one -> one.turnedAway).sum());
  }
}
