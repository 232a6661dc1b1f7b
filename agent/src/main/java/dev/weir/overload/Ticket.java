package dev.weir.overload;

import dev.weir.base.Clock;
import dev.weir.limit.Holder;
import org.jspecify.annotations.Nullable;

/**
 * One call's time in the app's filters, or in its endpoint. The call writes when it starts and
 * ends, and the controller's thread does all the rest.
 */
public final class Ticket {
  /** An endpoint's name, or at entry a path. */
  final String name;

  final boolean atEntry;

  /** Null at entry, until the controller's thread has grouped the path. */
  @Nullable Load load;

  /** Null unless the endpoint is watched. */
  @Nullable String caller;

  /** Set on a handler's ticket, if the call's caller was read at entry. */
  @Nullable Load loadAtEntry;

  /** How many calls it stands for. More than one where calls are only sampled. */
  int calls = 1;

  long startedAt;

  /** The ticket that started before it, until the controller has collected both. */
  @Nullable Ticket earlier;

  /** The gate at which it holds a place, if any. Written under that gate's lock. */
  volatile @Nullable Gate placedAt;

  /** The round that its latency counts in, if any. */
  @Nullable Round round;

  volatile boolean leftThread;

  /** The one on which it has come. */
  Thread thread = Thread.currentThread();

  /** The id of the event loop on which it has come, or 0. */
  long loop;

  /** Whether the gate has admitted it as one that is not favoured. */
  boolean unfavoured;

  /** Whether it was in flight already when the gate gave it a place. */
  boolean inBacklog;

  /** Whether the gate has admitted it beyond every place, because of that backlog. */
  boolean behindBacklog;

  private volatile boolean clientLeft;
  private final boolean needsCaller;
  private final Clock clock;
  private volatile @Nullable Holder holder;
  private long endedAt;
  private boolean timed;

  Ticket(String name, boolean atEntry, @Nullable Load load, Holder holder, Clock clock) {
    this.name = name;
    this.atEntry = atEntry;
    this.load = load;
    this.holder = holder;
    this.clock = clock;
    this.needsCaller = load != null && load.watched;
  }

  /** Whether its endpoint is in trouble, so that it matters who is calling. */
  public boolean needsCaller() {
    return needsCaller;
  }

  /** Notes that the call goes on without keeping one of the server's threads. */
  public void leaveThread() {
    leftThread = true;
  }

  /** Notes that its client has gone with no answer, before the call is ended. */
  public void noteClientLeft() {
    clientLeft = true;
  }

  boolean clientLeft() {
    return clientLeft;
  }

  /** Ends it, on any thread. Only the first call counts. */
  public void end() {
    if (holder != null) {
      timed = true;
      drop();
    }
  }

  /** Ends it without teaching its endpoint's latency, as the app has not done the call's work. */
  public void drop() {
    if (holder != null) {
      endedAt = clock.nanos();
      holder = null;
    }
    Gate gate = placedAt;
    if (gate != null) {
      gate.leave(this);
    }
  }

  /** Also true of a call that is over, but that an Error has kept from saying so. */
  boolean hasEnded() {
    Holder call = holder;
    return call == null || call.isOver();
  }

  /** Whether it has ended with a time. */
  boolean isTimed() {
    return holder == null && timed;
  }

  /** The milliseconds that it took, or has taken so far. */
  double millis(long now) {
    return Millis.between(startedAt, holder == null ? endedAt : now);
  }
}
