package dev.weir.fleet;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import dev.weir.fleet.Member.Presence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The JVMs of the last hour at one reading, and their figures together. */
public final class Roster {
  /** A killed JVM looks like a frozen one, so the warning about it ends after this long. */
  private static final long MISSED_MILLIS = 600_000;

  public final List<Member> members;

  /** Whether the console runs by itself, and is no member. */
  public final boolean standalone;

  public final boolean current;
  public final OptionalLong readAt;
  public final long end;

  /**
   * @param members this JVM first, unless the console is {@code standalone}
   * @param current false while the other JVMs cannot be read
   * @param readAt when they last could, if ever
   */
  public Roster(
      List<Member> members, boolean standalone, boolean current, OptionalLong readAt, long now) {
    this.members = members;
    this.standalone = standalone;
    this.current = current;
    this.readAt = readAt;
    // A console that hears of no JVM ends the hour at its last reading, or the rest looks quiet.
    this.end = standalone && !current ? readAt.orElse(now) : now;
  }

  public List<NodeReport> reports(Predicate<Member> wanted) {
    return members.stream().filter(wanted).map(member -> member.report).collect(toList());
  }

  public List<NodeReport> running() {
    return reports(member -> member.state == Presence.RUNNING);
  }

  /** The JVMs whose counts since start are shown: those that ran at the last reading. */
  public List<NodeReport> counting() {
    return reports(member -> !member.gone());
  }

  /** The JVMs that fell silent lately and were not replaced. A new JVM replaces only one. */
  public List<NodeReport> missed() {
    List<Member> arrivals = new ArrayList<>(members);
    List<Member> latestFirst = new ArrayList<>(members);
    latestFirst.sort(comparingLong(member -> member.ageMillis));
    List<NodeReport> missed = new ArrayList<>();
    for (Member left : latestFirst) {
      if (left.gone()) {
        Member successor =
            arrivals.stream()
                .filter(other -> other.millisSinceStart() < left.ageMillis)
                .findFirst()
                .orElse(null);
        boolean replaced = arrivals.remove(successor);
        if (!replaced && left.state == Presence.SILENT && left.ageMillis < MISSED_MILLIS) {
          missed.add(left.report);
        }
      }
    }
    return missed;
  }

  /** An hour before the end, or when the first of these JVMs started. */
  public long start() {
    long first = members.stream().mapToLong(member -> member.report.started).min().orElse(0);
    return Math.min(end, Math.max(Timeline.oldest(end), first));
  }

  /** Every step of the hour, oldest first. */
  public List<Step> timeline() {
    return Timeline.merge(reports(member -> true), end);
  }

  /** One JVM's calls in the hour. */
  public Step total(NodeReport node) {
    return Timeline.merge(Collections.singletonList(node), end).stream().reduce(Step::plus).get();
  }

  /** The hour's ten busiest among each JVM's ten busiest, busiest first. */
  public List<BusyKey> topKeys() {
    List<BusyKey> keys = new ArrayList<>();
    for (NodeReport node : reports(member -> tellsKeys(member.report))) {
      if (node.isFirstRelease()) {
        keys.addAll(node.topKeys);
      }
      node.hourKeys.forEach(key -> keys.add(key.within(node.seen, end)));
    }
    return BusyKey.busiest(keys, BusyKey.SHOWN);
  }

  /** Whether its busiest keys are those of the hour. 1.0 counts them since it started. */
  public boolean tellsKeys(NodeReport node) {
    return !node.isFirstRelease() || node.started >= Timeline.oldest(end);
  }

  /** By rule id, since each of the {@link #counting} JVMs started. */
  Map<String, Outcomes> outcomes() {
    Map<String, Outcomes> sums = new TreeMap<>();
    for (NodeReport node : counting()) {
      node.outcomes.forEach((rule, outcomes) -> sums.merge(rule, outcomes, Outcomes::plus));
    }
    return sums;
  }
}
