package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.base.Threads;
import dev.weir.redis.link.Link;
import dev.weir.redis.link.LinkPool;
import dev.weir.rule.settings.RedisSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One Redis master: its queue of calls, and a thread that connects and sends them through a {@link
 * Pipeline}.
 *
 * <p>It is also the circuit breaker. Calls fail at once while there is no working connection. They
 * also do so after a caller has timed out, until the oldest command is answered.
 */
final class Master {
  private static final long RECONNECT_NANOS = MILLISECONDS.toNanos(300);
  private static final long DRAIN_MILLIS = 200;

  final String address;
  final RoundTrips roundTrips;
  final Refusals refusals = new Refusals();
  final CallQueue queue = new CallQueue();
  private final RedisSettings settings;
  private final SlotMap slots;
  private final Thread thread = Threads.daemon("redis-node", this::run);
  private volatile @Nullable Link link;
  private volatile @Nullable Pipeline pipeline;
  private volatile @Nullable String fault;
  private volatile long connectingSince = Pipeline.IDLE;
  private volatile long overdueSince = Pipeline.IDLE;
  private volatile boolean tried;
  private volatile boolean stopping;

  Master(String address, RedisSettings settings, SlotMap slots) {
    this.address = address;
    this.settings = settings;
    this.slots = slots;
    roundTrips = new RoundTrips(settings.timeoutMillis, System.nanoTime());
  }

  Master start() {
    thread.start();
    return this;
  }

  void submit(QueuedCall call) {
    // A call that nobody waits for, such as a refund, is queued even while a reply is overdue.
    String cause = call instanceof ScriptCall ? fault() : fault;
    call.node = this;
    if (cause != null) {
      call.fail(cause);
    } else if (!queue.offer(call)) {
      call.fail("Redis at " + address + ": " + CallQueue.CAPACITY + " calls are waiting already");
    }
  }

  /** Why calls fail at once, if they do. */
  @Nullable String fault() {
    String cause = fault;
    long since = overdueSince;
    return cause == null && since != Pipeline.IDLE && since == waitingSince() ? noReply() : cause;
  }

  /** Whether the first try to connect has ended, either way. */
  boolean tried() {
    return tried;
  }

  boolean stopping() {
    return stopping;
  }

  /** Opens the breaker if the server is what kept the caller waiting. Returns the cause. */
  String missedDeadline(long patienceNanos) {
    long now = System.nanoTime();
    long timeout = MILLISECONDS.toNanos(settings.timeoutMillis);
    long since = waitingSince();
    // A caller that had little of its time left would have timed out on a healthy server too.
    if (since != Pipeline.IDLE && Math.min(now - since, patienceNanos) > timeout / 2) {
      overdueSince = since;
    }
    roundTrips.missed(patienceNanos < timeout, now);
    return noReply();
  }

  String noReply() {
    return "Redis at " + address + ": " + roundTrips.explain(System.nanoTime());
  }

  /** Gives what is queued a moment to go out, then ends the connection and its threads. */
  void stop() throws InterruptedException {
    stopping = true;
    LockSupport.unpark(thread);
    thread.join(DRAIN_MILLIS);
    disconnect();
    thread.join(Link.patienceMillis(settings));
  }

  private long waitingSince() {
    Pipeline current = pipeline;
    return current == null ? connectingSince : current.waitingSince();
  }

  private void run() {
    while (!stopping) {
      long nextTry = System.nanoTime() + RECONNECT_NANOS;
      try {
        serveUntilFailure();
      } catch (Throwable whileFailing) {
        // With the heap full, even the report of a failure can fail. The thread must live on.
        fault = "Weir's connection to Redis failed inside this JVM";
      }
      tried = true;
      while (!stopping && System.nanoTime() - nextTry < 0) {
        Thread.interrupted();
        LockSupport.parkNanos(nextTry - System.nanoTime());
      }
    }
    failAll(LinkPool.STOPPED);
  }

  private void serveUntilFailure() {
    try {
      Pipeline opened = connect();
      pipeline = opened;
      fault = null;
      tried = true;
      opened.serve();
    } catch (Throwable thrown) {
      failAll(Failures.describe(address, thrown));
    } finally {
      disconnect();
    }
  }

  private Pipeline connect() {
    connectingSince = System.nanoTime();
    pipeline = null;
    Link opened = Link.open(address, settings);
    link = opened;
    Pipeline fresh = new Pipeline(opened, this, slots);
    fresh.probeNow();
    if (settings.mode == RedisSettings.Mode.SINGLE) {
      slots.found(Sharding.behind(opened, settings.prefix));
    }
    return fresh;
  }

  private void failAll(String cause) {
    fault = cause;
    List<QueuedCall> calls = new ArrayList<>();
    Pipeline ended = pipeline;
    if (ended != null) {
      ended.abandon(calls);
    }
    queue.drainTo(calls);
    calls.forEach(call -> call.fail(cause));
  }

  private void disconnect() {
    Link current = link;
    if (current != null) {
      current.close();
    }
  }
}
