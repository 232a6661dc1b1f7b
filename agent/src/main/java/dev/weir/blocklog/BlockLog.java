package dev.weir.blocklog;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Where rejections are stored: in files, a table or Redis. One thread writes and any may read.
 * Every wait is bounded, and a failure's message can be shown to an operator.
 */
public interface BlockLog extends Closeable {
  /** Adds a few hundred rows at most. With none, it only checks that writing would work. */
  void append(List<BlockRow> rows) throws IOException;

  /** Drops what is past the retention or the size cap. Call every few seconds. */
  void tidy() throws IOException;

  /** One page of the matching rows, newest first. */
  BlockRows read(BlockQuery query) throws IOException;

  /** Reads the whole page into one list. For a page that is known to be small. */
  default List<BlockRow> rows(BlockQuery query) throws IOException {
    List<BlockRow> all = new ArrayList<>();
    BlockRows rows = read(query);
    for (List<BlockRow> few = rows.next(); !few.isEmpty(); few = rows.next()) {
      all.addAll(few);
    }
    return all;
  }

  /**
   * The totals of all matching rows: days in order, and users or rules the largest first. A call
   * that several rules refused counts under each rule, and once under its user and its day.
   */
  List<BlockGroup> groups(BlockQuery query, BlockGroup.By by) throws IOException;

  @Override
  default void close() {}
}
