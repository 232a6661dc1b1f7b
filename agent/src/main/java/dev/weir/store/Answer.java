package dev.weir.store;

import org.jspecify.annotations.Nullable;

/** What a store said to one {@link Charge}. Times are epoch milliseconds, on the store's clock. */
public final class Answer {
  /** Who has answered. */
  public enum Kind {
    /** Nobody, so the call is not counted: the store was not asked, or on-failure is allow. */
    NONE,
    /** The store could not, and {@code on-failure} has yet to say what follows. */
    FAILED,
    /** The store. */
    COUNTED,
    /** This JVM's memory, in place of a store that failed. */
    FELL_BACK,
    /** A rule that refuses calls while the store fails. */
    DENIED
  }

  public static final Answer NONE = new Answer(Kind.NONE, null, 0, false, 0, 0, 0, 0, 0);

  /** It tells the caller to try again in a second. */
  public static final Answer DENIED = new Answer(Kind.DENIED, null, 1_000, false, 0, 0, 0, 0, 0);

  public final Kind kind;

  /** Null unless the kind is {@link Kind#FAILED}. */
  public final @Nullable Throwable failure;

  /** How long until the charge could pass, which is 0 if it can now. */
  public final long waitMillis;

  public final boolean banned;

  /** How many were taken. None are if another charge refused the call. */
  public final long permits;

  /** Names the window that the permits came from, so that a refund goes back to no other. */
  public final long receipt;

  public final long remaining;

  /** When the whole quota is free again. */
  public final long resetAt;

  public final long givenAt;

  private Answer(
      Kind kind,
      @Nullable Throwable failure,
      long waitMillis,
      boolean banned,
      long permits,
      long receipt,
      long remaining,
      long resetAt,
      long givenAt) {
    this.kind = kind;
    this.failure = failure;
    this.waitMillis = waitMillis;
    this.banned = banned;
    this.permits = permits;
    this.receipt = receipt;
    this.remaining = remaining;
    this.resetAt = resetAt;
    this.givenAt = givenAt;
  }

  public static Answer fits(long permits, long receipt, long remaining, long resetAt, long now) {
    return new Answer(Kind.COUNTED, null, 0, false, permits, receipt, remaining, resetAt, now);
  }

  public static Answer refused(long waitMillis, boolean banned, long resetAt, long now) {
    return new Answer(Kind.COUNTED, null, waitMillis, banned, 0, 0, 0, resetAt, now);
  }

  public static Answer failed(Throwable cause) {
    return new Answer(Kind.FAILED, cause, 0, false, 0, 0, 0, 0, 0);
  }

  /** The same, given by this JVM in place of the store. */
  public Answer asFallback() {
    return new Answer(
        Kind.FELL_BACK, null, waitMillis, banned, permits, receipt, remaining, resetAt, givenAt);
  }

  /** False where the call goes through uncounted. */
  public boolean given() {
    return kind != Kind.NONE && kind != Kind.FAILED;
  }

  public boolean refused() {
    return waitMillis > 0;
  }

  public boolean fellBack() {
    return kind == Kind.FELL_BACK;
  }

  public boolean denied() {
    return kind == Kind.DENIED;
  }
}
