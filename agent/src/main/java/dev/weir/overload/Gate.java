package dev.weir.overload;

import static java.util.Objects.requireNonNull;

import dev.weir.base.Clock;
import dev.weir.base.Latch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds the strained endpoints' calls to the limit, during one incident. A few calls wait for a
 * place. The best of them gets the next one, and the worst is turned away first.
 *
 * <p>A call that is far better than those being turned away may also take a spare place beyond the
 * limit. So a script gets only what is left over, even where places come free too seldom to wait
 * for.
 */
final class Gate extends Latch {
  private static final int FEWEST_WAITING = 4;
  private static final int MOST_WAITING = 32;
  private static final int FEWEST_SPARE = 4;
  private static final int MOST_BEHIND_BACKLOG = 32;

  /** What a thread does under the lock. An enum, as a lambda may fail to link on a full stack. */
  private enum Step {
    ASK,
    GIVE_UP,
    PLACE,
    LEAVE,
    ANSWER_ONE
  }

  final LoopTime loopTime;
  private final Tickets tickets;
  private final Clock clock;
  private final List<Claim> waiting = new ArrayList<>(MOST_WAITING + 1);
  private final Favour favour;
  private volatile int limit = 1;

  /** How many of the server's threads the calls here may have, waiting ones included. */
  private volatile int threads = Integer.MAX_VALUE;

  private volatile boolean spares;
  private volatile int placed;

  /**
   * How many of those places the backlog has: the calls that had started before the gate was shut.
   */
  private int backlog;

  private volatile int waitingCount;
  private volatile long heldBack;
  private volatile long refused;
  private volatile boolean admitsOne;
  private volatile boolean open;

  Gate(Tickets tickets, Clock clock) {
    this.tickets = tickets;
    this.clock = clock;
    this.loopTime = new LoopTime(clock.nanos());
    this.favour = new Favour(clock.nanos());
  }

  /** Answers the claim, or leaves it waiting. */
  void ask(Claim claim) {
    locked(Step.ASK, claim, claim.ticket);
    answerWaiting();
  }

  void giveUp(Claim claim) {
    locked(Step.GIVE_UP, claim, claim.ticket);
  }

  /** Gives a place to a call that has started already, whatever the limit. */
  void place(Ticket ticket) {
    locked(Step.PLACE, null, ticket);
  }

  void leave(Ticket ticket) {
    locked(Step.LEAVE, null, ticket);
    answerWaiting();
  }

  void set(int nextLimit, boolean withSpare, int nextThreads) {
    spares = withSpare;
    threads = nextThreads;
    limit = Math.min(nextLimit, mostWithin(nextThreads));
    answerWaiting();
  }

  /** The highest limit that leaves some of these threads for spare places. */
  static int mostWithin(int threads) {
    return Math.max(1, threads - threads / 3);
  }

  /** Admits the next call whatever the limit, to find out whether calls finish again. */
  void admitOne() {
    admitsOne = true;
  }

  /** Admits every call from now on, the waiting ones too. */
  void open() {
    open = true;
    answerWaiting();
  }

  /** The most calls that it admits, on spare places too. */
  int most() {
    return Math.min(threads, limit + Math.max(FEWEST_SPARE, limit));
  }

  int limit() {
    return limit;
  }

  int waiting() {
    return waitingCount;
  }

  int placed() {
    return placed;
  }

  /** How many calls have found the limit reached. */
  long heldBack() {
    return heldBack;
  }

  long refused() {
    return refused;
  }

  private void answerWaiting() {
    for (Claim next; (next = locked(Step.ANSWER_ONE, null, null)) != null; ) {
      next.wake();
    }
  }

  private @Nullable Claim locked(Step step, @Nullable Claim claim, @Nullable Ticket ticket) {
    lock();
    try {
      Claim answered =
          step == Step.ANSWER_ONE ? answerOne() : change(step, claim, requireNonNull(ticket));
      waitingCount = waiting.size();
      return answered;
    } finally {
      state = FREE;
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // They are written only under the lock.
  private @Nullable Claim change(Step step, @Nullable Claim claim, Ticket ticket) {
    if (step == Step.ASK) {
      waiting.add(requireNonNull(claim));
      heldBack += placed >= limit ? 1 : 0;
      if (2 * placed >= limit + most() && favour.isFor(claim)) {
        favour.crowded(clock.nanos());
      }
    } else if (step == Step.GIVE_UP && !requireNonNull(claim).isAnswered()) {
      // One that an Error has dropped from the list was about to be admitted.
      if (waiting.remove(claim)) {
        refuse(claim);
      } else {
        claim.answer = Claim.Answer.ADMITTED;
      }
    } else if (step == Step.PLACE && ticket.placedAt != this) {
      ticket.inBacklog = true;
      count(ticket, 1);
    } else if (step == Step.LEAVE && ticket.placedAt == this) {
      count(ticket, -1);
    }
    return null;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // It is written only under the lock.
  private void count(Ticket ticket, int places) {
    ticket.placedAt = places > 0 ? this : null;
    placed += places;
    backlog += ticket.inBacklog ? places : 0;
    favour.unfavoured += ticket.unfavoured ? places : 0;
  }

  private @Nullable Claim answerOne() {
    if (waiting.isEmpty()) {
      return null;
    }
    long now = clock.nanos();
    Claim best = null;
    Claim worst = waiting.get(0);
    Claim late = null;
    for (Claim claim : waiting) {
      best = (best == null || claim.isBefore(best)) && hasLoopTime(claim, now) ? claim : best;
      worst = claim.isBefore(worst) ? worst : claim;
      late = claim.isLate(now) ? claim : late;
    }
    if (best != null && fits(best, now)) {
      admit(best, now);
      return best;
    }
    int mayWait = Math.max(FEWEST_WAITING, Math.min(limit, MOST_WAITING));
    // A call that waits keeps a thread. The favoured may take a few more of those.
    int extra = favour.isFor(worst) ? 1 + threads / 16 : 0;
    boolean crowds = waiting.size() - extra > threads - placed;
    Claim dropped = crowds || waiting.size() > mayWait ? worst : late;
    if (dropped != null) {
      refuse(dropped);
      waiting.remove(dropped);
    }
    return dropped;
  }

  private void admit(Claim claim, long now) {
    // The answer comes last, since its call may then end at once.
    waiting.remove(claim);
    admitsOne = false;
    claim.ticket.unfavoured = !favour.isFor(claim);
    claim.ticket.behindBacklog = placed >= most() && mayJoinBacklog(claim);
    loopTime.charge(requireNonNull(claim.ticket.load), now);
    tickets.start(claim.ticket, now);
    if (claim.ticket.placedAt != this) {
      count(claim.ticket, 1);
    }
    claim.answer = Claim.Answer.ADMITTED;
  }

  private boolean hasLoopTime(Claim claim, long now) {
    return open || loopTime.allows(requireNonNull(claim.ticket.load), favour.isFor(claim), now);
  }

  private boolean fits(Claim claim, long now) {
    if (open || admitsOne) {
      return true;
    }
    return favour.isFor(claim)
        ? placed < (spares ? most() : limit) || mayJoinBacklog(claim)
        : placed < limit && favour.hasRoomForUnfavoured(now);
  }

  /** A script's backlog can take longer to drain than a customer may wait for a place. */
  private boolean mayJoinBacklog(Claim claim) {
    return spares
        && backlog > 0
        && placed - backlog < MOST_BEHIND_BACKLOG
        && placed < threads
        && favour.dwarfs(claim);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // It is written only under the lock.
  private void refuse(Claim claim) {
    claim.answer = Claim.Answer.REFUSED;
    favour.refused(claim);
    refused++;
  }
}
