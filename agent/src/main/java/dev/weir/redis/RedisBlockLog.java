package dev.weir.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.base.Log;
import dev.weir.blocklog.BlockLimits;
import dev.weir.blocklog.BlockRow;
import dev.weir.blocklog.LineLog;
import dev.weir.blocklog.LineScan;
import dev.weir.redis.client.Redis;
import dev.weir.redis.client.Script;
import dev.weir.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The fleet's block log, in the sorted set {@code <prefix><app>:blocks}. Each member is a heading
 * and one batch of lines. Its score is the total of bytes written so far, so the scores give the
 * order, the log's size and a position for readers to go on from.
 */
public final class RedisBlockLog extends LineLog {
  private static final String FROM_NEWEST = "+inf";

  private final Script write = Script.load("blocks-write");
  private final Script read = Script.load("blocks-read");
  private final Redis redis;
  private final String key;
  private final boolean sizeIsChosen;
  private final Log log;
  private final Set<Object> reasonsSaid = new HashSet<>();

  /**
   * {@code sizeIsChosen} says that the operator set the cap. The log may then fill it, unless Redis
   * is nearly full. Otherwise it also keeps within a share of Redis's memory.
   */
  public RedisBlockLog(
      Redis redis, String prefix, String app, BlockLimits limits, boolean sizeIsChosen, Log log) {
    super(limits);
    this.redis = redis;
    this.key = prefix + app + ":blocks";
    this.sizeIsChosen = sizeIsChosen;
    this.log = log;
  }

  @Override
  public void append(List<BlockRow> rows) throws IOException {
    long newest = rows.stream().mapToLong(row -> row.time).max().orElse(0);
    List<?> dropped =
        run(
            write,
            limits.oldest(),
            limits.maxBytes,
            limits.retentionMillis,
            newest,
            lines(rows),
            sizeIsChosen ? 1 : 0);
    if (!dropped.isEmpty() && reasonsSaid.add(dropped.get(1))) {
      log.warn(
          "block log: the oldest rows go, to keep "
              + key
              + " within "
              + (Long) dropped.get(0) / 1024
              + "KB, as "
              + reason(dropped.get(1)));
    }
  }

  private static String reason(Object word) {
    if (word.equals("full")) {
      return "Redis is near its maxmemory; give it more, or set block-log.jdbc";
    }
    return (word.equals("share")
            ? "that is its share of Redis's maxmemory"
            : "Weir may not run INFO to learn Redis's maxmemory")
        + "; set block-log.max-size to keep more";
  }

  @Override
  public void tidy() throws IOException {
    append(Collections.emptyList());
  }

  @Override
  protected void scan(LineScan scan) throws IOException {
    Fetched fetched = new Fetched();
    fetched.load(FROM_NEWEST);
    while (!fetched.batches.isEmpty()) {
      for (Map.Entry<Long, String> batch : fetched.batches.descendingMap().entrySet()) {
        long score = batch.getKey();
        String text = batch.getValue();
        if (scan.wants(Long.MIN_VALUE, Long.parseLong(text.substring(0, text.indexOf(' '))))
            && !scan.read(() -> fetched.linesOf(score))) {
          throw new IOException(key + " holds a line that is not a version 1 row");
        }
      }
      fetched.load("(" + fetched.batches.firstKey());
    }
  }

  private List<?> run(Script script, Object... args) throws IOException {
    try {
      return (List<?>) redis.runScript(script, key, args);
    } catch (StoreException e) {
      throw new IOException(key + ": " + e, e);
    }
  }

  /** The batches that one report fetched last, by their scores. */
  private final class Fetched {
    final NavigableMap<Long, String> batches = new TreeMap<>();

    void load(String fromScore) throws IOException {
      batches.clear();
      List<?> reply = run(read, fromScore);
      for (int i = 0; i < reply.size(); i += 2) {
        batches.put((long) Double.parseDouble((String) reply.get(i + 1)), (String) reply.get(i));
      }
    }

    InputStream linesOf(long score) throws IOException {
      if (!batches.containsKey(score)) {
        load(Long.toString(score));
      }
      String batch = batches.getOrDefault(score, "");
      return new ByteArrayInputStream(batch.substring(batch.indexOf('\n') + 1).getBytes(UTF_8));
    }
  }
}
