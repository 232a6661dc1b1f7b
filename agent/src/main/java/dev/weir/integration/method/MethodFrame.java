package dev.weir.integration.method;

import dev.weir.base.Layer;
import dev.weir.engine.Call;
import dev.weir.engine.Decision;
import dev.weir.reflect.Causes;
import dev.weir.rule.Binding;
import dev.weir.rule.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A limited call that is under way on a thread. It also hears how the call ends. */
final class MethodFrame implements BiConsumer<@Nullable Object, @Nullable Throwable> {
  final List<Binding> bindings = new ArrayList<>(2);

  /** What woven code keeps: this frame until the call is over, and then null. */
  final @Nullable Object[] token = {this};

  private final ThreadLocal<@Nullable MethodFrame> innermost;
  private final @Nullable MethodFrame outer;
  private final Layer health;
  private @Nullable Decision admitted;
  private @Nullable Call admittedCall;
  private @Nullable Throwable rejectionInside;

  MethodFrame(
      ThreadLocal<@Nullable MethodFrame> innermost, @Nullable MethodFrame outer, Layer health) {
    this.innermost = innermost;
    this.outer = outer;
    this.health = health;
  }

  /**
   * That frame or the nearest around it that is not over, as an Error can keep one from leaving.
   */
  static @Nullable MethodFrame underWay(@Nullable MethodFrame from) {
    MethodFrame frame = from;
    while (frame != null && frame.isOver()) {
      frame = frame.outer;
    }
    return frame;
  }

  boolean isOver() {
    return token[0] == null;
  }

  /** Whether the method has yet to start, so that any call now is Weir's own, to read a key. */
  boolean deciding() {
    return admitted == null;
  }

  void admit(Call call, Decision decision) {
    admittedCall = call;
    admitted = decision;
  }

  /** Whether this call, or one around it, has been charged to the rule. */
  boolean covers(String ruleId) {
    for (MethodFrame frame = this; frame != null; frame = frame.outer) {
      for (int i = 0; i < frame.bindings.size(); i++) {
        if (frame.bindings.get(i).rule().id().equals(ruleId)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Keeps the calls around this one, which is rejected, from resetting their keys. */
  void reject() {
    for (MethodFrame frame = outer; frame != null; frame = frame.outer) {
      Objects.requireNonNull(frame.admittedCall).noteRejectionInside();
    }
  }

  /** Tells the calls around this one that the exception is Weir's, and no outcome of theirs. */
  void rejectWith(Throwable exception) {
    for (MethodFrame frame = outer; frame != null; frame = frame.outer) {
      frame.rejectionInside = exception;
    }
  }

  /** After the outermost call the thread holds nothing of Weir's, so a detach can free it all. */
  void leave() {
    innermost.set(outer);
  }

  @Override
  public void accept(@Nullable Object returned, @Nullable Throwable thrown) {
    try {
      leave();
      if (admitted != null && admitted.needsOutcome()) {
        admitted.complete(
            isRejection(thrown) ? Outcome.REJECTED : Outcome.method(returned, thrown));
      }
    } catch (Throwable e) {
      try {
        health.callFailed("cannot read how a call ended, so it stays counted", e);
      } catch (Throwable outOfStack) {
        health.failedUnheard = true;
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isRejection(@Nullable Throwable thrown) {
    return thrown != null
        && rejectionInside != null
        && Causes.include(thrown, cause -> cause == rejectionInside);
  }
}
