package dev.weir.engine;

import dev.weir.base.Clock;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Outcome;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.store.Charge;
import dev.weir.store.Charges;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way in for a call that the application makes. It has one checkpoint, at which neither {@code
 * exempt} nor overload protection applies. It ends in two steps: its rates are settled when the
 * answer's head comes, and its places are freed after the body.
 */
public final class OutboundCheck {
  private final Supplier<Snapshot> snapshot;
  private final Admission admission;
  private final Permits permits;
  private final Tally tally;
  private final Clock clock;
  private volatile @Nullable Consumer<Blocked> onHeld;

  OutboundCheck(
      Supplier<Snapshot> snapshot, Admission admission, Permits permits, Tally tally, Clock clock) {
    this.snapshot = snapshot;
    this.admission = admission;
    this.permits = permits;
    this.tally = tally;
    this.clock = clock;
  }

  /** Tells of each hold as it begins, which may be long before it refuses a call. */
  public void onHeld(Consumer<Blocked> listener) {
    onHeld = listener;
  }

  /** Finds the rules that apply to the call, and tells whether there are any. */
  public boolean match(Call call, Snapshot rules) {
    rules.match(call, Stage.ENTRY, call.matches);
    for (Rule unmet : call.matches.takeUnmet()) {
      tally.of(unmet).unmet.increment();
    }
    return call.matchedAny();
  }

  /** The ids of the rules that would apply to a call which is never checked. It counts nothing. */
  public List<String> idsFor(Call call, Snapshot rules) {
    rules.match(call, Stage.ENTRY, call.matches);
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < call.matches.size(); i++) {
      ids.add(call.matches.get(i).rule.id());
    }
    return ids;
  }

  /** Holds its key for its host, under the rules that obey {@code Retry-After}. */
  public void hold(Call call, long millis) {
    permits.hold(call.decisionSoFar(), millis);
    Consumer<Blocked> listener = onHeld;
    for (Charges charges : call.decisionSoFar().checkpoints()) {
      for (Charge charge : charges) {
        if (listener != null && charge.quota.isHold() && millis > 0) {
          listener.accept(
              new Blocked(clock.millis(), charge, Math.min(millis, charge.quota.windowMillis)));
        }
      }
    }
  }

  /** Charges those rules, as {@link Engine#check} does. Null if {@code resume} will hear. */
  public @Nullable Decision check(Call call, @Nullable Resume resume) {
    return admission.decide(call, 0, false, snapshot.get().identity(), resume);
  }

  public boolean needsOutcome(Call call) {
    return call.decisionSoFar().needsOutcome();
  }

  public boolean holdsPlace(Call call) {
    for (Charges charges : call.decisionSoFar().checkpoints()) {
      for (Charge charge : charges) {
        if (charge.quota.isConcurrency() && charge.answer().permits > 0) {
          return true;
        }
      }
    }
    return false;
  }

  public void settleRates(Call call, Outcome outcome) {
    if (needsOutcome(call)) {
      permits.settle(call.decisionSoFar(), outcome, Permits.Part.RATES);
    }
  }

  /** For a call that is not sent after all. */
  public void refundRates(Call call) {
    Decision decision = call.decisionOrNew();
    // So that a permit which the shortcut took is refunded too.
    decision.startCheckpoint();
    permits.settle(decision, null, Permits.Part.RATES);
  }

  public void freePlaces(Call call) {
    if (needsOutcome(call)) {
      permits.settle(call.decisionSoFar(), null, Permits.Part.PLACES);
    }
  }
}
