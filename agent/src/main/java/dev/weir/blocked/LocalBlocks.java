package dev.weir.blocked;

import dev.weir.base.Clock;
import dev.weir.base.Log;
import dev.weir.engine.Counters;
import dev.weir.engine.Engine;
import dev.weir.fleet.FleetJson;
import dev.weir.fleet.ThisJvm;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Rule;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Notes whom this JVM refuses, shares the notes, and carries out other JVMs' unblocks. */
public final class LocalBlocks {
  public static final long TICK_MILLIS = 500;

  private static final int TICKS_PER_BEAT = 4;
  private static final int READS_PER_TICK = 10;
  private static final int FAILURES_TO_WARN = 60;
  private static final long READING_MILLIS = 1_000;

  /** Tells this run from any other, as the fleet's reports do. */
  final String name;

  final String node = new ThisJvm().id();
  final RefusalNotes notes = new RefusalNotes();

  private final Engine engine;
  private final Store store;
  private final @Nullable Board board;
  private final Clock clock;
  private final Log log;
  private final long started;

  /** The ids of past orders, kept longer than on the board, as a failover can restore one. */
  private final Set<String> done = new LinkedHashSet<>();

  private @Nullable List<String> onBoard;
  private String shared = "";
  private int ticks;
  private int nextToRead;
  private volatile int failures;
  private boolean stopped;

  /** There is no {@code board} with the memory store. */
  public LocalBlocks(
      String name, Engine engine, Store store, @Nullable Board board, Clock clock, Log log) {
    this.name = name;
    this.engine = engine;
    this.store = store;
    this.board = board;
    this.clock = clock;
    this.log = log;
    this.started = clock.millis();
  }

  /** For the request thread. */
  public void note(Blocked blocked) {
    notes.add(blocked);
  }

  /** Call every {@link #TICK_MILLIS}, on a thread that may wait for the store. */
  public synchronized void tick() {
    Collection<BlockedKey> live = notes.live(clock.millis());
    if (notes.isFull()) {
      makeRoom(new ArrayList<>(live));
    }
    if (board == null || stopped) {
      return;
    }
    try {
      if (obey(board) || ticks++ % TICKS_PER_BEAT == 0) {
        share(board);
      }
      failures = 0;
    } catch (StoreException e) {
      ticks = 0;
      // Warn late: an outage is already logged, and every console names a silent JVM.
      if (++failures == FAILURES_TO_WARN) {
        log.warn("other consoles cannot see whom this JVM blocks: " + e);
      }
    }
  }

  /** Shares the last notes, and says that the counts in this JVM's memory are gone. */
  public synchronized void stop() {
    boolean first = !stopped;
    stopped = true;
    try {
      if (board != null && first && failures == 0) {
        share(board);
      }
    } catch (StoreException e) {
      log.debug("cannot tell the other JVMs that this one stops: " + e);
    }
  }

  boolean cannotShare() {
    return failures > 0;
  }

  /** Carries out the new orders on the board, and tells whether there were any. */
  private boolean obey(Board board) {
    List<String> ids = new ArrayList<>();
    boolean any = false;
    for (String item : board.items(UnblockOrder.ORDERS)) {
      UnblockOrder order = FleetJson.read(item, UnblockOrder.class).orElse(null);
      if (order == null) {
        continue;
      }
      ids.add(order.id);
      boolean isNew = done.add(order.id);
      any |= isNew;
      // What was unblocked before this JVM started is not about its counts.
      if (isNew && (onBoard != null || order.time >= started)) {
        carryOut(order);
      }
    }
    onBoard = ids;
    while (done.size() > 2 * Board.MOST_ITEMS) {
      done.remove(done.iterator().next());
    }
    return any;
  }

  private void carryOut(UnblockOrder order) {
    if (order.keys.isEmpty()) {
      store.unblockHere(order.rule, null);
    }
    order.keys.forEach(key -> store.unblockHere(order.rule, key));
    dropNotes(order);
  }

  /** The key may have been refused again since the order, so its count is read first. */
  void dropNotes(UnblockOrder order) {
    if (order.keys.isEmpty()) {
      notes.forgetUnnoted(order.rule);
    }
    dropIfFree(order::covers);
    engine.announceRepeatsAgain();
  }

  /** A change of rule can free a key while its note lasts, so each tick checks a few notes. */
  private void makeRoom(List<BlockedKey> live) {
    Collections.rotate(live, -nextToRead);
    nextToRead = (nextToRead + READS_PER_TICK) % (2 * RefusalNotes.MOST);
    List<BlockedKey> few = live.subList(0, Math.min(live.size(), READS_PER_TICK));
    engine.announceRepeatsAgain(dropIfFree(few::contains));
  }

  /** Gives the keys of the notes that it has dropped. */
  private Set<String> dropIfFree(Predicate<BlockedKey> doubted) {
    Set<String> dropped = new HashSet<>();
    Checker checker = checker();
    long deadline = clock.millis() + READING_MILLIS;
    try {
      notes.removeIf(
          note -> {
            boolean free = doubted.test(note) && clock.millis() < deadline && isFree(note, checker);
            if (free) {
              dropped.add(note.key);
            }
            return free;
          });
    } catch (StoreException e) {
      log.debug("notes that cannot be checked stay until they expire: " + e);
    }
    return dropped;
  }

  private boolean isFree(BlockedKey note, Checker checker) {
    Rule rule = checker.enforced.get(note.rule);
    return rule == null
        || (Checker.inMemory(rule, note)
                ? checker.here(rule, note, node)
                : checker.inStore(rule, note))
            == null;
  }

  /** Posts an order that this JVM has already carried out, and marks it as done. */
  synchronized void postOwnOrder(UnblockOrder order, Runnable post) {
    post.run();
    done.add(order.id);
  }

  private void share(Board board) {
    long now = clock.millis();
    Checker checker = checker();
    List<BlockedKey> holds = worthSharing(notes.live(now), checker);
    long last = holds.stream().mapToLong(hold -> hold.until).max().orElse(now);
    long millis = Math.max(0, last - now) + Heartbeat.KEPT_MILLIS;
    String text = FleetJson.write(holds);
    if (!text.equals(shared) || !board.keep(Heartbeat.notesOf(name), millis)) {
      board.put(Heartbeat.notesOf(name), text, millis);
      shared = text;
    }
    Heartbeat beat = new Heartbeat();
    beat.node = node;
    beat.time = clock.millis();
    beat.stopped = stopped;
    beat.unnoted = notes.unnoted(checker.enforced.keySet());
    beat.done = onBoard == null ? Collections.emptyList() : onBoard;
    board.put(Heartbeat.nameOf(name), FleetJson.write(beat), Heartbeat.KEPT_MILLIS);
    board.add(Heartbeat.MEMBERS, name, millis);
  }

  /** No other JVM can read this one's memory, so counts there are read before sharing. */
  private List<BlockedKey> worthSharing(Collection<BlockedKey> live, Checker checker) {
    List<BlockedKey> holds = new ArrayList<>();
    for (BlockedKey note : live) {
      Rule rule = checker.enforced.get(note.rule);
      if (note.by.equals(Checker.JAVA_API) || (rule != null && !Checker.inMemory(rule, note))) {
        holds.add(note);
      } else if (rule != null) {
        BlockedKey hold = checker.here(rule, note, node);
        if (hold != null) {
          // Keep the note's time if it is close, so that the text stays the same and is not resent.
          long noted = note.until - RefusalNotes.MARGIN_MILLIS;
          boolean same = Math.abs(hold.until - noted) <= RefusalNotes.MARGIN_MILLIS;
          hold.until = !hold.clearable() ? note.until : same ? noted : hold.until;
          holds.add(hold);
        }
      }
    }
    return holds;
  }

  private Checker checker() {
    return new Checker(engine, new Counters(engine, store), clock);
  }
}
