package dev.weir.blocklog;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One report's pass over stored lines. It hands on the rows that match the query. */
public final class LineScan {
  /** Consecutive lines, such as one file. If they have been deleted, it reads as empty. */
  public interface Chunk {
    InputStream open() throws IOException;
  }

  /** Receives each matching row, and where its line begins. */
  interface Listener {
    void accept(RowLine line, Chunk chunk, long offset);
  }

  private final byte[] buffer = new byte[1 << 17];
  private final RowLine line = new RowLine();
  private final BlockQuery query;
  private final Listener listener;
  private final Supplier<Long> from;
  private long firstTorn;
  private long firstForeign;

  LineScan(BlockQuery query, Supplier<Long> from, Listener listener) {
    this.query = query;
    this.from = from;
    this.listener = listener;
  }

  /** Whether rows between these times could still change the answer. */
  public boolean wants(long earliest, long latest) {
    return latest >= from.get() && earliest < query.to();
  }

  /** Reads every finished line of the chunk, and says whether all were valid rows. */
  public boolean read(Chunk chunk) throws IOException {
    firstTorn = 0;
    firstForeign = 0;
    try (InputStream lines = chunk.open()) {
      read(chunk, lines);
    }
    return firstTorn == 0 && firstForeign == 0;
  }

  private void read(Chunk chunk, InputStream lines) throws IOException {
    long earliest = from.get();
    long number = 0;
    long total = 0;
    int filled = 0;
    int read;
    while ((read = lines.read(buffer, filled, buffer.length - filled)) > 0) {
      filled += read;
      total += read;
      int start = 0;
      for (int end = lineEnd(0, filled); end < filled; end = lineEnd(start, filled)) {
        number++;
        if (end > start + 1) {
          if (!line.read(buffer, start, end)) {
            noteDamage(number);
          } else if (line.time() >= earliest && line.time() < query.to() && passesFilters()) {
            listener.accept(line, chunk, total - filled + start);
          }
        }
        start = end + 1;
      }
      // A line that fills the buffer is too long for a row. Only its start is kept, so it
      // is reported as damaged once its end is read.
      filled = filled - start == buffer.length ? 2 : filled - start;
      System.arraycopy(buffer, start, buffer, 0, filled);
    }
  }

  /** The number of the last chunk's first line that is a row cut short, or 0. */
  long firstTorn() {
    return firstTorn;
  }

  /** The number of the last chunk's first line that Weir did not write, or 0. */
  long firstForeign() {
    return firstForeign;
  }

  private void noteDamage(long number) {
    if (line.isTorn()) {
      firstTorn = firstTorn == 0 ? number : firstTorn;
    } else if (firstForeign == 0) {
      firstForeign = number;
    }
  }

  private int lineEnd(int start, int filled) {
    for (int i = start; i < filled; i++) {
      if (buffer[i] == '\n') {
        return i;
      }
    }
    return filled;
  }

  private boolean passesFilters() {
    for (Map.Entry<BlockRow.Field, List<String>> filter : query.filters.entrySet()) {
      if (!filter.getValue().contains(line.reported(filter.getKey()))) {
        return false;
      }
    }
    Boolean shadow = query.shadow();
    BlockSearch search = query.search();
    return (shadow == null || shadow == line.shadow()) && (search == null || search.finds(line));
  }
}
