package dev.weir.overload;

import dev.weir.base.Log;
import dev.weir.limit.Holder;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** A server under overload protection, and open-loop traffic to it, on a clock of events. */
final class SimulatedApp {
  static final int CRITICAL = 0;
  static final int ORDINARY = 1;
  static final int LOW = 2;
  private static final double REFUSAL_MILLIS = 0.05;

  /** It uses {@code pool} for about {@code millis}, in a filter or in its own code. */
  record Page(String name, Pool pool, double millis, int priority, boolean inFilter) {}

  /** Calls to one page, at random times. */
  final class Traffic {
    final Page page;
    double perSecond;
    long asked;
    long served;

    /**
     * Whether its calls come on a thread that then queues for other work, as gRPC's streams may.
     */
    boolean leavesThreadUnseen;

    private final Supplier<String> callers;
    private DoubleSupplier millis;
    private boolean asksAgain;

    private Traffic(Page page, double perSecond, Supplier<String> callers) {
      this.page = page;
      this.perSecond = perSecond;
      this.callers = callers;
      this.millis = () -> page.millis * Math.exp(spread * (random.nextGaussian() - spread / 2));
      plan(events.now());
    }

    /** Keeps this many calls in flight, as a script with that many connections does. */
    void keepAsking(int connections) {
      asksAgain = true;
      for (int i = 0; i < connections; i++) {
        new Request(this, events.now()).arrive();
      }
    }

    void stopAsking() {
      asksAgain = false;
    }

    void taking(DoubleSupplier time) {
      millis = time;
    }

    /** The time is passed on, as clients keep to it while the server stands still. */
    private void plan(double lastAt) {
      if (perSecond > 0) {
        double at = lastAt + random.nextExponential() * 1000 / perSecond;
        events.in(
            at - events.now(),
            () -> {
              new Request(this, at).arrive();
              plan(at);
            });
      }
    }
  }

  final Events events = new Events();
  final Random random;
  final Overload overload;
  final Pool threads;

  /** A page that uses it works on the request's event loop, and keeps that from all else. */
  final Pool ownLoop = new Pool(1, events);

  /** Empty where each request has a thread. */
  final List<Pool> loops = new ArrayList<>();

  /** Whether a call that waits for a pool is cancelled when its client gives up. */
  boolean cancels;

  boolean on = true;
  boolean shadow;
  double patienceMillis = 2_000;

  /** Of the logarithm of each call's time. */
  double spread;

  double lastRefusalAt = Double.NaN;
  private final ByteArrayOutputStream logged = new ByteArrayOutputStream();
  private final StandIns standIns = new StandIns();
  private double scoredFrom = Double.MAX_VALUE;
  private double scoredTo = Double.MAX_VALUE;

  SimulatedApp(Random random, int threadCount) {
    this.random = random;
    this.threads = new Pool(threadCount, events);
    this.overload =
        new Overload(events, new Log(new PrintStream(logged, true), Log.Level.INFO, events));
    tick();
  }

  /** Its requests hold no thread while they wait. */
  static SimulatedApp onLoops(Random random, int loops) {
    SimulatedApp app = new SimulatedApp(random, Integer.MAX_VALUE);
    for (int i = 0; i < loops; i++) {
      app.loops.add(new Pool(1, app.events));
    }
    return app;
  }

  Traffic send(Page page, double perSecond, Supplier<String> callers) {
    return new Traffic(page, perSecond, callers);
  }

  Supplier<String> anyOf(String prefix, int count) {
    return () -> prefix + random.nextInt(count);
  }

  /** Counts the calls that are sent in this time, and runs until their callers have given up. */
  void score(double millis) {
    scoredFrom = events.now();
    scoredTo = scoredFrom + millis;
    events.run(millis + patienceMillis);
  }

  static double shareServed(List<Traffic> traffic) {
    return traffic.stream().mapToDouble(each -> each.served).sum()
        / traffic.stream().mapToDouble(each -> each.asked).sum();
  }

  List<String> log() {
    return logged.toString().lines().toList();
  }

  private void tick() {
    overload.tick(on, shadow);
    events.in(Overload.TICK_MILLIS, this::tick);
  }

  private static void execute(Pool workers, Runnable task) {
    workers.take(
        () -> {
          task.run();
          workers.giveBack();
        });
  }

  private final class Request implements Holder {
    private final Traffic traffic;
    private final Page page;
    private final double sentAt;
    private final String caller;
    private final boolean scored;
    private final int loop = loops.isEmpty() ? 0 : 1 + random.nextInt(loops.size());
    private final Pool thread = loop == 0 ? threads : loops.get(loop - 1);
    private Ticket ticket;
    private boolean over;

    Request(Traffic traffic, double sentAt) {
      this.traffic = traffic;
      this.page = traffic.page;
      this.sentAt = sentAt;
      this.caller = traffic.callers.get();
      this.scored = sentAt >= scoredFrom && sentAt < scoredTo;
    }

    void arrive() {
      traffic.asked += scored ? 1 : 0;
      thread.take(
          () -> {
            if (overload.wantsWorkers()) {
              overload.workers(task -> execute(thread, task), loop != 0, SimulatedApp.class);
            }
            pass(true, () -> pass(false, () -> finish(true)));
          });
    }

    private void pass(boolean atEntry, Runnable next) {
      Runnable done =
          () -> {
            if (ticket != null) {
              ticket.end();
            }
            next.run();
          };
      Runnable work = page.inFilter == atEntry ? () -> work(done) : done;
      ticket = overload.arrive((atEntry ? "/" : "") + page.name, atEntry, this, ticket, loop);
      Claim claim =
          ticket != null && ticket.needsCaller()
              ? overload.claim(ticket, caller, true, page.priority, 250)
              : null;
      if (claim == null) {
        work.run();
      } else {
        await(claim, new AtomicBoolean(), false, work);
      }
    }

    private void work(Runnable done) {
      double millis = traffic.millis.getAsDouble();
      if (page.pool == ownLoop) {
        events.in(millis * ownLoop.slowdown, done);
      } else if (cancels) {
        leaveLoop();
        events.in(sentAt + patienceMillis - events.now(), this::cancel);
        page.pool.use(millis, () -> over, () -> backOnLoop(over ? this::leaveLoop : done));
      } else {
        leaveLoop();
        Thread queueing = standIns.take();
        showThread(queueing);
        page.pool.take(
            () -> {
              showThread(traffic.leavesThreadUnseen ? standIns.shared : Thread.currentThread());
              standIns.giveBack(queueing);
              page.pool.keep(millis, () -> backOnLoop(done));
            });
      }
    }

    private void showThread(Thread standIn) {
      if (ticket != null) {
        ticket.thread = standIn;
      }
    }

    private void cancel() {
      if (!over && ticket != null) {
        ticket.noteClientLeft();
        ticket.end();
      }
      over = true;
    }

    private void leaveLoop() {
      if (loop != 0) {
        thread.giveBack();
      }
    }

    private void backOnLoop(Runnable next) {
      if (loop != 0) {
        thread.take(next);
      } else {
        next.run();
      }
    }

    private void await(Claim claim, AtomicBoolean resumed, boolean rests, Runnable work) {
      Runnable again = () -> await(claim, resumed, true, work);
      long left = claim.nanosLeft(() -> events.in(0, again));
      if (left > 0) {
        if (!rests) {
          leaveLoop();
        }
        events.in(left / 1e6 + 1e-3, again);
      } else if (!resumed.getAndSet(true)) {
        Runnable next = claim.isRefused() ? () -> refuse(claim) : work;
        if (rests) {
          backOnLoop(next);
        } else {
          next.run();
        }
      }
    }

    private void refuse(Claim claim) {
      overload.turnedAway(claim);
      lastRefusalAt = events.now();
      events.in(REFUSAL_MILLIS, () -> finish(false));
    }

    private void finish(boolean ok) {
      over = true;
      if (traffic.asksAgain) {
        events.in(ok ? 0 : 20, () -> new Request(traffic, events.now()).arrive());
      }
      thread.giveBack();
      traffic.served += scored && ok && events.now() - sentAt <= patienceMillis ? 1 : 0;
    }

    @Override
    public boolean isOver() {
      return over;
    }
  }
}
