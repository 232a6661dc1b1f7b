package dev.weir.store;

import dev.weir.base.Wait;
import org.jspecify.annotations.Nullable;

/** Answers that a store has yet to give. Its own threads only end the wait, and touch no charge. */
public interface Pending extends Wait {
  /** Puts the answers into the charges. The caller runs it, once, when the wait is over. */
  void finish();

  /** As {@link Store#take}, but whatever the store throws fails the charges. */
  static @Nullable Pending take(Store store, Charges charges) {
    try {
      return store.take(charges);
    } catch (Throwable e) {
      charges.answerAll(Answer.failed(e));
      return null;
    }
  }

  /** As {@link #finish}, but whatever that throws fails the charges. */
  default void finishOrFail(Charges charges) {
    try {
      finish();
    } catch (Throwable e) {
      charges.answerAll(Answer.failed(e));
    }
  }

  /**
   * Has the store take the charges, and runs {@code then} when they are answered: at once, or as
   * part of the result's {@link #finish}.
   */
  static @Nullable Pending take(Store store, Charges charges, Runnable then) {
    Pending first = take(store, charges);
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
        first.finishOrFail(charges);
        then.run();
      }
    };
  }
}
