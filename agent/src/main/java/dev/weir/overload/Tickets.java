package dev.weir.overload;

import dev.weir.base.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The calls in flight. A call adds itself with no lock, and the controller's thread collects it.
 */
final class Tickets {
  private final AtomicReference<@Nullable Ticket> latest = new AtomicReference<>();
  private final List<Ticket> open = new ArrayList<>();
  private final Clock clock;

  Tickets(Clock clock) {
    this.clock = clock;
  }

  void start(Ticket ticket) {
    start(ticket, clock.nanos());
  }

  void start(Ticket ticket, long now) {
    ticket.startedAt = now;
    do {
      ticket.earlier = latest.get();
    } while (!latest.compareAndSet(ticket.earlier, ticket));
  }

  /** Takes in the tickets that have started since it was last called, and passes each on. */
  void collect(Consumer<Ticket> started) {
    for (Ticket ticket = latest.getAndSet(null); ticket != null; ) {
      Ticket earlier = ticket.earlier;
      ticket.earlier = null;
      open.add(ticket);
      started.accept(ticket);
      ticket = earlier;
    }
  }

  /** Passes each collected ticket to one of the two, and forgets those that have ended. */
  void sort(Consumer<Ticket> running, Consumer<Ticket> ended) {
    open.removeIf(
        ticket -> {
          boolean over = ticket.hasEnded();
          (over ? ended : running).accept(ticket);
          return over;
        });
  }

  List<Ticket> open() {
    return open;
  }
}
