package dev.weir.blocklog;

import java.io.IOException;
import java.util.List;

/** All the rows of a query, in pages that each start where the last one ended. */
public final class EveryRow implements BlockRows {
  private final BlockLog log;
  private final BlockQuery query;
  private final int pageRows;
  private BlockRows page;
  private int left;

  /** The time of the last row that was given, and how many of that time there were. */
  private long latest;

  private int ties;

  public EveryRow(BlockLog log, BlockQuery query, int pageRows) throws IOException {
    this.log = log;
    this.query = query;
    this.pageRows = pageRows;
    this.page = log.read(query.upTo(Long.MAX_VALUE - 1).page(0, pageRows));
    this.left = pageRows;
  }

  @Override
  public List<BlockRow> next() throws IOException {
    if (left <= 0) {
      left = Math.min(pageRows, BlockQuery.MAX_ROWS - ties);
      page = log.read(query.upTo(latest).page(ties, left));
    }
    List<BlockRow> rows = page.next();
    for (BlockRow row : rows) {
      ties = row.time == latest ? ties + 1 : 1;
      latest = row.time;
      left--;
    }
    return rows;
  }
}
