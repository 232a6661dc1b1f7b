package dev.weir.limit;

/** The call that holds a place under {@code concurrency}. */
public interface Holder {
  /** Whether it has ended, so that a place that it failed to give up can be taken back. */
  boolean isOver();
}
