package dev.weir.exchange;

import dev.weir.http.HttpCall;
import dev.weir.http.RequestEnding;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Ends one request, on any thread, and keeps that apart from its checks. */
final class ExchangeEnd {
  /** A slow client can keep a larger piece in memory for long, so its request keeps its place. */
  private static final int SMALL_PIECE = 64 * 1024;

  private final Exchanges all;
  private final HttpCall call;
  private final ExchangeBody body;
  private final AtomicReference<@Nullable How> end = new AtomicReference<>();

  /**
   * The engine uses a call on one thread at a time, so an end during a check is settled after it.
   */
  private volatile boolean checking;

  ExchangeEnd(Exchanges all, HttpCall call, ExchangeBody body) {
    this.all = all;
    this.call = call;
    this.body = body;
  }

  boolean hasCome() {
    return end.get() != null;
  }

  /** Only the first call counts. */
  void finish(@Nullable Throwable thrown, boolean clientLeft) {
    How how = new How(thrown, clientLeft);
    if (end.compareAndSet(null, how) && !checking) {
      settle(how);
    }
  }

  /** Where it cannot settle the rules yet, the end does. */
  void beforeLastPiece(long bytes) {
    try {
      RequestEnding ending = call.ending();
      if (ending != null
          && !checking
          && bytes <= SMALL_PIECE
          && !all.needs().costAfterAnswer(call)) {
        ending.answered();
      }
    } catch (Throwable failure) {
      all.requests.outcomeHealth.callFailed("a request is counted only after its answer", failure);
    }
  }

  /** Tells whether the request is still there. */
  boolean startsCheck() {
    checking = true;
    return end.get() == null || endsCheck();
  }

  /** Tells whether the request is still there. */
  boolean endsCheck() {
    checking = false;
    How how = end.get();
    if (how != null) {
      settle(how);
    }
    return how == null;
  }

  /** An end that meets the end of a check may run it twice, which does no harm. */
  private void settle(How how) {
    try {
      body.release();
      RequestEnding ending = call.ending();
      if (ending != null) {
        if (how.clientLeft) {
          ending.brokenOff();
        }
        ending.end(how.thrown);
      }
    } catch (Throwable failure) {
      all.requests.outcomeHealth.callFailed("cannot end a request, so it stays counted", failure);
    }
  }

  private static final class How {
    final @Nullable Throwable thrown;
    final boolean clientLeft;

    How(@Nullable Throwable thrown, boolean clientLeft) {
      this.thrown = thrown;
      this.clientLeft = clientLeft;
    }
  }
}
