package dev.weir.stats;

import dev.weir.rule.source.Cost;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What one rule has decided since start. It is kept by id, so it outlives a reload. */
public final class RuleOutcomes {
  public final LongAdder allowed = new LongAdder();

  /**
   * More allowed calls: those that count towards the total of all rules through this number alone,
   * which saves each of them an atomic write.
   */
  public final LongAdder allowedAlone = new LongAdder();

  public final LongAdder rejected = new LongAdder();

  /** The same for rejected calls. */
  public final LongAdder rejectedAlone = new LongAdder();

  public final LongAdder shadow = new LongAdder();
  public final LongAdder failedOpen = new LongAdder();

  /** Calls that it skipped, or that another rule rejected. */
  public final LongAdder undecided = new LongAdder();

  /** Of all the calls above, those that lacked part of the key. */
  public final LongAdder keyMissing = new LongAdder();

  /** Requests that matched at entry, and went on towards the handler where the rule is checked. */
  public final LongAdder awaited = new LongAdder();

  /** Calls that it matched, but which were exempt. */
  public final LongAdder exempt = new LongAdder();

  /** Calls that its pattern matched, but for which its condition failed. */
  public final LongAdder unmet = new LongAdder();

  /** Calls that it could not have wait, for a permit or for its store. */
  public final LongAdder onEventLoop = new LongAdder();

  public final CostReadings costBefore = new CostReadings();
  public final CostReadings costAfter = new CostReadings();

  public volatile @Nullable Endings endings;

  /** Null unless the rule has {@code count-when} or {@code reset-when}. */
  public @Nullable Endings endings() {
    return endings;
  }

  public long allowed() {
    return allowed.sum() + allowedAlone.sum();
  }

  public long rejected() {
    return rejected.sum() + rejectedAlone.sum();
  }

  /** Calls that it would have rejected, were it not in shadow. */
  public long shadow() {
    return shadow.sum();
  }

  /** Calls that it let through uncounted, because something failed. */
  public long failedOpen() {
    return failedOpen.sum();
  }

  /** Calls that lacked part of its key. */
  public long keyMissing() {
    return keyMissing.sum();
  }

  /** Calls to which it did not apply, by its {@code when} or {@code unless}. */
  public long unmet() {
    return unmet.sum();
  }

  /** All the calls that it applied to. */
  public long checked() {
    return allowed() + rejected() + shadow() + failedOpen() + undecided.sum();
  }

  /** How often a cost's source was read, and how often it held no number. */
  public static final class CostReadings {
    final LongAdder all = new LongAdder();
    final LongAdder missing = new LongAdder();

    public void count(long cost) {
      all.increment();
      if (cost == Cost.MISSING) {
        missing.increment();
      }
    }
  }
}
