package dev.weir.blocklog;

import dev.weir.base.TraceIds;
import dev.weir.rejections.Traced;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Rejections that wait to be written. Identical ones within a second are counted in one row.
 *
 * <p>The app's threads add to it, and an Error may end one at any step. So it is a hash table with
 * no lock: one compare-and-set adds a row at the head of a chain whose nodes never change.
 */
final class PendingRows {
  static final int CAPACITY = 16_384;

  /** After this many different rows between two writes, a client's paths are left out. */
  static final int ROWS_WITH_PATH = 250;

  /** After this many, its users and keys are left out too, and its address is cut to a prefix. */
  private static final int ROWS_WITH_CALLER = 1_250;

  /** Once this many rows wait, overload adds none that names a client. The rest is for rules. */
  private static final int ROWS_IN_OVERLOAD = 2_000;

  private static final int MOST_CHARACTERS = 3 << 20;
  private static final int CHAINS = 4_096;

  private final AtomicReferenceArray<@Nullable ChainNode> chains =
      new AtomicReferenceArray<>(CHAINS);
  private final AtomicIntegerArray rowsByClient = new AtomicIntegerArray(CHAINS);
  private final AtomicInteger size = new AtomicInteger();
  private final AtomicInteger characters = new AtomicInteger();

  PendingRows() {
    // A class that first loads on a stack that is nearly full can be broken for good.
    RowTexts.withoutCaller(Collections.nCopies(BlockRow.FIELDS, "::1"));
    TraceIds.inTraceparent(RowDetails.storable("?"));
  }

  /** The row that counts it, or null if there is no room. Only a new row asks for the trace id. */
  @Nullable PendingRow add(long time, List<String> texts, boolean shadow, Traced call) {
    String verb = RowDetails.storable(call.verb());
    PendingRow row = new PendingRow(this, time, texts, verb, shadow);
    PendingRow known = repeat(chains.get(chainOf(row.hash)), row);
    if (known != null) {
      return known;
    }
    if (size.get() >= ROWS_IN_OVERLOAD && RowTexts.ofOverload(texts)) {
      return insert(
          new PendingRow(this, time, RowTexts.withoutClient(texts), RowDetails.usual(verb), shadow),
          call);
    }
    int rows = rowsByClient.incrementAndGet(chainOf(RowTexts.client(texts)));
    if (rows > ROWS_WITH_PATH) {
      List<String> fewer = RowTexts.withoutPath(texts);
      boolean keepsCaller = rows <= ROWS_WITH_CALLER;
      row = new PendingRow(this, time, fewer, RowDetails.usual(verb), shadow);
      known = repeat(chains.get(chainOf(row.hash)), row);
      if (known != null) {
        // Only rows that take room count against the client.
        rowsByClient.decrementAndGet(chainOf(RowTexts.client(texts)));
        return known;
      }
      row =
          keepsCaller
              ? row
              : new PendingRow(this, time, RowTexts.withoutCaller(fewer), row.verb, shadow);
    }
    return insert(row, call);
  }

  private @Nullable PendingRow insert(PendingRow row, Traced call) {
    while (true) {
      ChainNode head = chains.get(chainOf(row.hash));
      PendingRow known = repeat(head, row);
      if (known != null) {
        return known;
      }
      if (size.get() >= CAPACITY || characters.get() >= MOST_CHARACTERS) {
        return null;
      }
      row.traceId = call.traceId();
      if (chains.compareAndSet(chainOf(row.hash), head, new ChainNode(row, head))) {
        size.incrementAndGet();
        characters.addAndGet(row.characters());
        return row;
      }
    }
  }

  /** Adds one to an identical row. Null if there is none, or the writer has just taken it. */
  private static @Nullable PendingRow repeat(@Nullable ChainNode head, PendingRow row) {
    for (ChainNode node = head; node != null; node = node.next) {
      if (node.row.isLike(row)) {
        return node.row.addOne() ? node.row : null;
      }
    }
    return null;
  }

  boolean hasRow(long hash) {
    for (ChainNode node = chains.get(chainOf(hash)); node != null; node = node.next) {
      if (node.row.hash == hash) {
        return true;
      }
    }
    return false;
  }

  /** Removes the rows of every second but this one, and gives them oldest first. */
  List<BlockRow> takeAllBut(long second) {
    List<BlockRow> taken = new ArrayList<>();
    for (int chain = 0; chain < CHAINS; chain++) {
      rowsByClient.lazySet(chain, 0);
      for (ChainNode node = unlinkAllBut(chain, second); node != null; node = node.next) {
        PendingRow row = node.row;
        if (row.second != second) {
          size.decrementAndGet();
          characters.addAndGet(-row.characters());
          taken.add(row.take());
        }
      }
    }
    taken.sort(Comparator.comparingLong(each -> each.time));
    return taken;
  }

  /** Leaves only this second's rows in the chain, and returns the chain as it was before. */
  private @Nullable ChainNode unlinkAllBut(int chain, long second) {
    while (true) {
      ChainNode head = chains.get(chain);
      ChainNode kept = null;
      for (ChainNode node = head; node != null; node = node.next) {
        kept = node.row.second == second ? new ChainNode(node.row, kept) : kept;
      }
      if (head == null || chains.compareAndSet(chain, head, kept)) {
        return head;
      }
    }
  }

  private static int chainOf(long hash) {
    return (int) Math.floorMod(hash, (long) CHAINS);
  }

  private static final class ChainNode {
    final PendingRow row;
    final @Nullable ChainNode next;

    ChainNode(PendingRow row, @Nullable ChainNode next) {
      this.row = row;
      this.next = next;
    }
  }
}
