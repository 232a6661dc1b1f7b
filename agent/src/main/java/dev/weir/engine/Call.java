package dev.weir.engine;

import dev.weir.rule.Binding;
import dev.weir.rule.snapshot.Matches;
import dev.weir.rule.snapshot.Routed;
import dev.weir.rule.source.Values;
import org.jspecify.annotations.Nullable;

/**
 * A lazy view of one request or log line, for all its checkpoints. One thread uses it at a time.
 */
public abstract class Call implements Routed, Values {
  final Matches matches = new Matches();

  private @Nullable Decision decision;

  /**
   * Whether the call has ended, so that a place that it still holds may be taken back. Any thread
   * may ask.
   */
  protected boolean isOver() {
    return false;
  }

  /** See {@link Decision#noteRejectionInside}. */
  public final void noteRejectionInside() {
    decisionOrNew().noteRejectionInside();
  }

  /** Makes this object stand for a new call, so that a caller in a loop allocates nothing. */
  protected final void recycle() {
    matches.clear();
    if (decision != null) {
      decision.clear();
    }
  }

  /** Whether any rule has matched it so far, even if the call is exempt. */
  protected final boolean matchedAny() {
    return matches.size() > 0;
  }

  final Decision decisionSoFar() {
    return decision != null ? decision : Decision.UNMATCHED;
  }

  final Decision decisionOrNew() {
    if (decision == null) {
      decision = new Decision(matches);
    }
    return decision;
  }

  /** Hears that a rule asks nothing of this call, because its key is missing. */
  protected void skippedBy(Binding binding) {}
}
