package dev.weir.replay;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The requests of several logs, in order of time.
 *
 * <p>A server writes a request's line when it ends, but with the time when it began. So lines are
 * sorted in a queue, and leave it only when it is full. Its bound is a size and not a span of time,
 * or one line with a wrong date would empty it.
 */
final class MergedLogs implements Closeable {
  private static final long QUEUE_BYTES = 16 << 20;

  private final Map<Path, AccessLog> files = new HashMap<>();
  private final PriorityQueue<Head> heads =
      new PriorityQueue<>(Comparator.comparingLong(head -> head.due));
  private final NavigableMap<Long, Queue<AccessLine>> waiting = new TreeMap<>();
  private final SkippedLines skipped;
  private long waitingBytes;
  private long latest = Long.MIN_VALUE;

  MergedLogs(SkippedLines skipped) {
    this.skipped = skipped;
  }

  /** A file that two wildcards both name is read once. */
  void add(Path path) throws IOException {
    Path name = path.toAbsolutePath().normalize();
    if (!files.containsKey(name)) {
      AccessLog file = AccessLog.open(path, skipped);
      files.put(name, file);
      readOn(file, Long.MIN_VALUE);
    }
  }

  /** Null at the end. */
  @Nullable AccessLine next() throws IOException {
    while (waitingBytes < QUEUE_BYTES && !heads.isEmpty()) {
      Head earliest = heads.remove();
      if (earliest.line.time < latest) {
        skipped.late++;
      } else {
        waiting.computeIfAbsent(earliest.line.time, time -> new ArrayDeque<>(1)).add(earliest.line);
        waitingBytes += earliest.line.bytes();
      }
      readOn(earliest.file, earliest.line.time);
    }
    return waiting.isEmpty() ? null : takeEarliest();
  }

  private AccessLine takeEarliest() {
    Queue<AccessLine> sameTime = waiting.firstEntry().getValue();
    AccessLine line = sameTime.remove();
    if (sameTime.isEmpty()) {
      waiting.pollFirstEntry();
    }
    waitingBytes -= line.bytes();
    latest = line.time;
    return line;
  }

  private void readOn(AccessLog file, long previousTime) throws IOException {
    AccessLine line = file.next();
    if (line != null) {
      heads.add(new Head(file, line, previousTime));
    }
  }

  @Override
  public void close() throws IOException {
    for (AccessLog file : files.values()) {
      file.close();
    }
  }

  private static final class Head {
    final AccessLog file;
    final AccessLine line;

    /**
     * When its turn comes: the earlier of its time and the previous line's, so that one date far in
     * the future cannot hold back the rest of its file.
     */
    final long due;

    Head(AccessLog file, AccessLine line, long previousTime) {
      this.due = Math.min(line.time, previousTime);
      this.file = file;
      this.line = line;
    }
  }
}
