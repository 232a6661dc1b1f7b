package dev.weir.overload;

import dev.weir.base.Clock;
import dev.weir.waiting.Waiter;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A call's claim to a place at the gate, and its wait for one. */
public final class Claim implements Waiter.Turn {
  enum Answer {
    NONE,
    ADMITTED,
    REFUSED
  }

  final Ticket ticket;

  /** The lowest is served first. */
  final int priority;

  /** Within a priority, the lightest is served first. */
  final double weight;

  volatile Answer answer = Answer.NONE;

  private final Gate gate;
  private final Clock clock;
  private final long deadline;
  private volatile @Nullable Runnable wake;

  Claim(Ticket ticket, int priority, double weight, long waitMillis, Gate gate, Clock clock) {
    this.ticket = ticket;
    this.priority = priority;
    this.weight = weight;
    this.gate = gate;
    this.clock = clock;
    this.deadline = clock.nanos() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
  }

  public boolean isAnswered() {
    return answer != Answer.NONE;
  }

  public boolean isRefused() {
    return answer == Answer.REFUSED;
  }

  /** The gate's limit on calls in flight. */
  public int limit() {
    return gate.limit();
  }

  @Override
  public long nanosLeft(Runnable onAnswer) {
    wake = onAnswer;
    long left = deadline - clock.nanos();
    if (left <= 0) {
      cutShort();
    }
    return isAnswered() ? 0 : left;
  }

  @Override
  public void cutShort() {
    if (!isAnswered()) {
      gate.giveUp(this);
    }
  }

  boolean isLate(long now) {
    return now - deadline >= 0;
  }

  boolean isBefore(Claim other) {
    return priority != other.priority ? priority < other.priority : weight < other.weight;
  }

  void wake() {
    Runnable waiting = wake;
    if (waiting != null) {
      waiting.run();
    }
  }
}
