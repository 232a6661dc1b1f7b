package dev.weir.integration.method;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The limited calls that each thread is in. Outside them a thread holds only the JDK's arrays, so a
 * detach can free all that is Weir's.
 */
final class CallsOnThread {
  private static final int INNERMOST = 0;
  private static final int PLAIN = 1;

  @SuppressWarnings("ThreadLocalUsage") // A restarted Weir must not see its forerunner's calls.
  private final ThreadLocal<@Nullable Object[]> slots =
      ThreadLocal.withInitial(() -> new Object[] {null, new String[1]});

  /** It may have ended: see {@link MethodCall#underWay}. */
  @Nullable MethodCall innermost() {
    return (MethodCall) slots.get()[INNERMOST];
  }

  void setInnermost(@Nullable MethodCall call) {
    slots.get()[INNERMOST] = call;
  }

  /** The id of the rule under which a {@link PlainGuard} has admitted the outermost call. */
  @Nullable String plainRule() {
    return plainSlot(slots.get())[0];
  }

  /**
   * The array in which to put that id, or null if the thread is inside a limited call. It is an
   * array because woven code can empty one without a call, even on a full stack.
   */
  @Nullable String @Nullable [] freePlainSlot() {
    @Nullable Object[] own = slots.get();
    @Nullable String[] slot = plainSlot(own);
    return slot[0] == null && MethodCall.underWay((MethodCall) own[INNERMOST]) == null
        ? slot
        : null;
  }

  private static @Nullable String[] plainSlot(@Nullable Object[] own) {
    return (String[]) Objects.requireNonNull(own[PLAIN]);
  }
}
