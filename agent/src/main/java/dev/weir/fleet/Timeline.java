package dev.weir.fleet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The last hour in steps. It samples running totals, so it adds no work to a call. */
public final class Timeline {
  public static final long SPAN_MILLIS = 3_600_000;

  static final long STEP_MILLIS = Step.SECONDS * 1_000L;

  private final NavigableMap<Long, Step> steps = new TreeMap<>();
  private Step soFar = new Step(0, 0, 0, 0);

  Timeline() {}

  /** The sum of these JVMs' timelines, with the quiet steps filled in. */
  static List<Step> merge(Collection<NodeReport> nodes, long now) {
    Map<Long, Step> sums = new TreeMap<>();
    for (long time = oldest(now); time <= now; time += STEP_MILLIS) {
      sums.put(time, new Step(time, 0, 0, 0));
    }
    for (NodeReport node : nodes) {
      node.steps.forEach(step -> sums.computeIfPresent(step.time, (time, sum) -> sum.plus(step)));
    }
    return new ArrayList<>(sums.values());
  }

  /** Puts what the totals have gained since the last sample into the current step. */
  void sample(long now, long allowed, long rejected, long shadow) {
    Step gain =
        new Step(
            startOf(now),
            allowed - soFar.allowed,
            rejected - soFar.rejected,
            shadow - soFar.shadow);
    soFar = new Step(now, allowed, rejected, shadow);
    if (gain.allowed != 0 || gain.rejected != 0 || gain.shadow != 0) {
      steps.merge(gain.time, gain, Step::plus);
      takeBack();
    }
    steps.headMap(oldest(now)).clear();
  }

  /**
   * A call may be allowed at entry in one step, and rejected at the handler in the next. That makes
   * a count negative, so the difference is taken from the steps before.
   */
  private void takeBack() {
    Step owed = new Step(0, 0, 0, 0);
    for (Map.Entry<Long, Step> entry : steps.descendingMap().entrySet()) {
      Step net = entry.getValue().plus(owed);
      owed = new Step(0, Math.min(0, net.allowed), 0, Math.min(0, net.shadow));
      entry.setValue(
          new Step(net.time, Math.max(0, net.allowed), net.rejected, Math.max(0, net.shadow)));
    }
  }

  /** The steps that had calls. */
  List<Step> steps() {
    return new ArrayList<>(steps.values());
  }

  static long oldest(long now) {
    return startOf(now) - SPAN_MILLIS + STEP_MILLIS;
  }

  static long startOf(long time) {
    return time - Math.floorMod(time, STEP_MILLIS);
  }
}
