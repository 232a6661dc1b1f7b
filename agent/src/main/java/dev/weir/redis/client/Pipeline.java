package dev.weir.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.base.Threads;
import dev.weir.redis.link.Link;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.RedisInputStream;
import redis.clients.jedis.util.RedisOutputStream;
import redis.clients.jedis.util.SafeEncoder;

/**
 * One connection's traffic. The master's thread writes calls as they come, and a second thread
 * reads the replies, so a call costs one round trip however many are in flight. A call is sent
 * again only where Redis says that the script did not run.
 */
final class Pipeline {
  /** What {@link #waitingSince} says while no reply is due. */
  static final long IDLE = Long.MIN_VALUE;

  /** While a reply is due, calls gather for this long, to share a {@link ScriptCommand}. */
  private static final long GATHER_NANOS = MICROSECONDS.toNanos(250);

  /**
   * So many calls are worth a command, and gather no longer. Redis then works on them while the
   * callers of the last command wake, where it would otherwise stand idle.
   */
  private static final int ENOUGH_CALLS = 12;

  /** So many calls in flight keep Redis busy for all of {@link #GATHER_NANOS}. */
  private static final int BUSY_CALLS = 40;

  private static final long RESEND_NANOS = MILLISECONDS.toNanos(1);
  private static final long TICK_NANOS = MILLISECONDS.toNanos(250);

  private final Link link;
  private final Master master;
  private final SlotMap slots;
  private final Thread writer = Thread.currentThread();
  private final Thread reader = Threads.daemon("redis-reader", this::readAll);
  private final Map<Script, byte[]> digests = new HashMap<>();
  private final List<QueuedCall> batch = new ArrayList<>();
  private final Queue<Sent> unanswered = new ConcurrentLinkedQueue<>();
  private final AtomicInteger callsInFlight = new AtomicInteger();
  private final CallQueue again = new CallQueue();
  private volatile @Nullable Throwable failure;
  private volatile boolean ended;
  private long wroteAt = System.nanoTime();
  private long probedAt = wroteAt;

  /** For the thread that will {@link #serve}. */
  Pipeline(Link link, Master master, SlotMap slots) {
    this.link = link;
    this.master = master;
    this.slots = slots;
    // Loads the JDK's digests now, which takes longer than a call may wait.
    new Script("").sha1();
  }

  /** Throws unless the server takes writes. For use before {@link #serve}. */
  void probeNow() {
    CommandArguments probe = probe();
    long start = System.nanoTime();
    try {
      link.executeCommand(probe);
    } catch (JedisDataException error) {
      throwIfGeneral(error);
    }
    master.roundTrips.measured(System.nanoTime() - start, System.nanoTime());
  }

  /** When the oldest unanswered command was written. */
  long waitingSince() {
    Sent oldest = unanswered.peek();
    return oldest == null ? IDLE : oldest.at;
  }

  /** Sends the master's queue until it stops, or throws what ended the connection. */
  void serve() throws Throwable {
    try {
      RedisOutputStream out = new RedisOutputStream(link.output());
      reader.start();
      while (failure == null && !(master.stopping() && isDrained())) {
        // An app may interrupt every thread, and an interrupted one cannot park.
        Thread.interrupted();
        writeOrWait(out, System.nanoTime());
      }
    } catch (Throwable thrown) {
      // A reader that fails closes the connection, so it knows the first cause.
      throw failure == null ? thrown : failure;
    } finally {
      ended = true;
      link.close();
      LockSupport.unpark(reader);
      Thread.interrupted();
      reader.join(link.patienceMillis());
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Once {@link #serve} has ended, hands over the calls that have no answer. */
  void abandon(List<QueuedCall> calls) {
    for (Sent sent = unanswered.poll(); sent != null; sent = unanswered.poll()) {
      if (sent.run != null) {
        calls.addAll(sent.run.calls);
      }
    }
    again.drainTo(calls);
    calls.addAll(batch);
    batch.clear();
  }

  private boolean isDrained() {
    return unanswered.isEmpty() && again.isEmpty() && master.queue.isEmpty();
  }

  private void writeOrWait(RedisOutputStream out, long now) throws IOException {
    long sinceWrite = now - wroteAt;
    int enough = callsInFlight.get() < BUSY_CALLS ? ENOUGH_CALLS : CallQueue.CAPACITY;
    if (now - probedAt >= master.roundTrips.nanosBetweenProbes(now)) {
      // Probe under traffic too: scripts can go on working in a Redis that is out of memory.
      probedAt = now;
      CommandArguments probe = probe();
      expect(null);
      Protocol.sendCommand(out, probe);
      out.flush();
      QueuedCall trial = master.refusals.trial(now);
      if (trial != null) {
        master.queue.offer(trial);
      }
    } else if (master.queue.isEmpty() && (again.isEmpty() || sinceWrite < RESEND_NANOS)) {
      master.queue.await(1, again.isEmpty() && !master.stopping() ? TICK_NANOS : RESEND_NANOS);
    } else if (callsInFlight.get() >= CallQueue.CAPACITY) {
      LockSupport.parkNanos(RESEND_NANOS);
    } else if (sinceWrite < GATHER_NANOS && !unanswered.isEmpty() && master.queue.size() < enough) {
      master.queue.await(enough, GATHER_NANOS - sinceWrite);
    } else {
      again.drainTo(batch);
      master.queue.drainTo(batch);
      write(out);
    }
  }

  private void write(RedisOutputStream out) throws IOException {
    for (ScriptCommand run : runs()) {
      if (!digests.containsKey(run.first.script)) {
        digests.put(run.first.script, run.first.script.sha1().getBytes(UTF_8));
        run.first.needsSource = true;
      }
      CommandArguments command = run.command(requireNonNull(digests.get(run.first.script)));
      callsInFlight.addAndGet(run.calls.size());
      expect(run);
      if (run.first.asking) {
        Protocol.sendCommand(out, new CommandArguments(Command.ASKING));
      }
      Protocol.sendCommand(out, command);
    }
    batch.clear();
    out.flush();
    wroteAt = System.nanoTime();
  }

  /**
   * Groups the batch into commands. Only consecutive calls share one, to keep their order, and only
   * where one server has all the keys.
   */
  private List<ScriptCommand> runs() {
    List<ScriptCommand> runs = new ArrayList<>();
    boolean mayShare = slots.sharding() == Sharding.NONE;
    long now = System.nanoTime();
    for (QueuedCall call : batch) {
      if (now - call.deadline >= 0) {
        call.fail(call.timedOut());
      } else if (runs.isEmpty() || !mayShare || !runs.get(runs.size() - 1).join(call)) {
        runs.add(new ScriptCommand(call));
      }
    }
    return runs;
  }

  /** Call before the write, so that the reader's time-out also frees a writer that is stuck. */
  private void expect(@Nullable ScriptCommand run) {
    unanswered.add(new Sent(run));
    LockSupport.unpark(reader);
  }

  /** A write that changes nothing, as its key never exists. It shows that Redis takes writes. */
  private CommandArguments probe() {
    return new CommandArguments(Command.SET).addObjects(slots.probeKey(master), "", "XX");
  }

  private void readAll() {
    try {
      RedisInputStream in = new RedisInputStream(link.input());
      while (!ended) {
        Sent oldest = unanswered.peek();
        if (oldest == null) {
          Thread.interrupted();
          LockSupport.parkNanos(this, TICK_NANOS);
        } else {
          read(in, oldest);
          unanswered.poll();
          if (!again.isEmpty() || (unanswered.isEmpty() && !master.queue.isEmpty())) {
            LockSupport.unpark(writer);
          }
        }
      }
    } catch (Throwable thrown) {
      failure = ended ? null : thrown;
      link.close();
      LockSupport.unpark(writer);
    }
  }

  private void read(RedisInputStream in, Sent sent) {
    ScriptCommand run = sent.run;
    if (run != null && run.first.asking) {
      Protocol.read(in);
    }
    try {
      Object reply = Protocol.read(in);
      if (run != null) {
        run.succeed(SafeEncoder.encodeObject(reply));
        master.refusals.served(run.first);
      }
    } catch (JedisDataException error) {
      throwIfGeneral(error);
      if (run != null) {
        run.calls.forEach(call -> refused(call, error));
      }
    }
    if (run != null) {
      callsInFlight.addAndGet(-run.calls.size());
    } else {
      master.roundTrips.measured(System.nanoTime() - sent.at, System.nanoTime());
    }
  }

  private void throwIfGeneral(JedisDataException error) {
    if (Failures.concernsServer(error) || slots.isStray(error)) {
      throw error;
    }
  }

  private void refused(QueuedCall call, JedisDataException error) {
    if (error instanceof JedisRedirectionException) {
      call.asking = error instanceof JedisAskDataException;
      slots.follow(master.address, (JedisRedirectionException) error).submit(call);
      return;
    }
    if (Failures.spansSlots(error) && slots.sharding() == Sharding.NONE) {
      slots.found(Sharding.BY_SLOT);
    }
    boolean unknownScript = error instanceof JedisNoScriptException;
    call.needsSource |= unknownScript;
    boolean worthRepeating = unknownScript || Failures.isMidMigration(error);
    if (!worthRepeating || !again.offer(call)) {
      master.refusals.refused(call, System.nanoTime());
      call.fail(Failures.describe(master.address, error));
    }
  }

  /** A command that awaits its reply: a run of a script, or else a probe. */
  private static final class Sent {
    final long at = System.nanoTime();
    final @Nullable ScriptCommand run;

    Sent(@Nullable ScriptCommand run) {
      this.run = run;
    }
  }
}
