package dev.weir.blocklog;

import java.io.IOException;
import java.util.Collections;
import java.util.List;

/**
 * A page of the table, read by one short query after another, so that a slow reader holds no
 * connection. Each query is bounded in time on both sides, and so sorts only a few rows.
 */
final class TableRows implements BlockRows {
  /** Asks the table for the matching rows between two times, both included. */
  interface Source {
    List<BlockRow> rows(long earliest, long latest, int offset, int limit) throws IOException;
  }

  private final Source source;
  private final long[] times;
  private int done;

  /** The time of the last row that was skipped or given, and how many of that time there were. */
  private long latest = Long.MAX_VALUE - 1;

  private int ties;

  /** Takes the times of the matching rows up to the page's end, newest first. */
  TableRows(Source source, long[] times, int offset) {
    this.source = source;
    this.times = times;
    while (done < Math.min(offset, times.length)) {
      pass(times[done]);
    }
  }

  @Override
  public List<BlockRow> next() throws IOException {
    int count = Math.min(MOST_AT_ONCE, times.length - done);
    if (count == 0) {
      return Collections.emptyList();
    }
    List<BlockRow> rows = source.rows(times[done + count - 1], latest, ties, count);
    rows.forEach(row -> pass(row.time()));
    return rows;
  }

  private void pass(long time) {
    ties = time == latest ? ties + 1 : 1;
    latest = time;
    done++;
  }
}
