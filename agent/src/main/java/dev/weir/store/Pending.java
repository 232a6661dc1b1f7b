package dev.weir.store;

import dev.weir.base.Wait;
import org.jspecify.annotations.Nullable;

/** Answers that a store has yet to give. Its own threads only end the wait, and touch no charge. */
public interface Pending extends Wait {
  /** Puts the answers into the charges. The caller runs it, once, when the wait is over. */
  void finish();

  /**
   * Has the store take the charges, and runs {@code then} when they are answered: at once, or as
   * part of the result's {@link #finish}. Whatever the store throws fails the charges.
   */
  static @Nullable Pending take(Store store, Charges charges, Runnable then) {
    Pending first;
    try {
      first = store.take(charges);
    } catch (Throwable e) {
      charges.answerAll(Answer.failed(e));
      then.run();
      return null;
    }
    if (first == null) {
      then.run();
      return null;
    }
    return new Pending() {
      @Override
      public long nanosLeft(Runnable wake) {
        return first.nanosLeft(wake);
      }

      @Override
      public void finish() {
        try {
          first.finish();
        } catch (Throwable e) {
          charges.answerAll(Answer.failed(e));
        }
        then.run();
      }
    };
  }
}
