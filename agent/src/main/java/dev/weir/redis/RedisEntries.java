package dev.weir.redis;

import dev.weir.base.Clock;
import dev.weir.base.Log;
import dev.weir.config.dynamic.DynamicEntries;
import dev.weir.redis.client.Redis;
import dev.weir.redis.client.Script;
import dev.weir.rule.DynamicEntry;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The dynamic entries, in the hash {@code <prefix><app>:config}. A read sends the last digest, and
 * Redis returns the entries only if they have changed.
 */
public final class RedisEntries implements DynamicEntries {
  private static final List<String> SWITCHES =
      Arrays.asList(DynamicEntry.ENABLED, DynamicEntry.LOG_ENABLED);
  private static final int CUT_AT = MOST_VALUE_BYTES + 1;

  private final Script read = Script.load("entries-read");
  private final Script write = Script.load("entries-write");
  private final Script probe = Script.load("entries-probe");
  private final Redis redis;
  private final String key;
  private final Log log;
  private Map<String, String> entries = Collections.emptyMap();
  private String digest = "";
  private volatile long skewMillis;

  public RedisEntries(Redis redis, String prefix, String app, Log log) {
    this.redis = redis;
    this.key = prefix + app + ":config";
    this.log = log;
  }

  @Override
  public Map<String, String> read() throws IOException {
    boolean first = digest.isEmpty();
    fetch();
    if (first && !entries.keySet().containsAll(SWITCHES)) {
      showSwitches();
      fetch();
    }
    return entries;
  }

  @Override
  public boolean write(String field, @Nullable String value, @Nullable String expected)
      throws IOException {
    String condition = ABSENT.equals(expected) ? "-" : optional(expected);
    return run(write, field, condition, optional(value), CUT_AT).equals(1L);
  }

  @Override
  public void checkWritable() throws IOException {
    run(probe);
  }

  @Override
  public long skewMillis() {
    return skewMillis;
  }

  private void fetch() throws IOException {
    int mostFields = MOST_ENTRIES + SWITCHES.size();
    long asked = Clock.SYSTEM.millis();
    List<?> answer = (List<?>) run(read, digest, mostFields, MOST_BYTES, CUT_AT);
    Object status = answer.get(0);
    if (status.equals("type")) {
      throw new IOException(key + " is a " + answer.get(1) + ", not a hash; delete that key");
    }
    if (status.equals("large")) {
      throw new IOException(key + ": " + TOO_MANY);
    }
    // Redis read its clock at some point during the call, which bounds the skew on both sides.
    // The last estimate is kept if it lies within those bounds.
    long time = (Long) answer.get(answer.size() - 1);
    skewMillis = Math.max(time - Clock.SYSTEM.millis(), Math.min(skewMillis, time - asked));
    if (status.equals("new")) {
      List<?> pairs = (List<?>) answer.get(2);
      Map<String, String> next = new HashMap<>();
      for (int i = 0; i < pairs.size(); i += 2) {
        next.put((String) pairs.get(i), (String) pairs.get(i + 1));
      }
      if (next.isEmpty() && !SWITCHES.containsAll(entries.keySet())) {
        log.warn(
            key
                + " is gone, and every dynamic rule with it; if Redis restarted empty, add them again");
      }
      entries = Collections.unmodifiableMap(next);
      digest = (String) answer.get(1);
    }
  }

  /** Writes the switches, so that operators see them. If that fails, they are on by default. */
  private void showSwitches() {
    try {
      SWITCHES.forEach(name -> redis.control(client -> client.hsetnx(key, name, "true")));
    } catch (StoreException e) {
      log.warn("cannot write the switches to " + key + ", which are on while absent: " + e);
    }
  }

  private Object run(Script script, Object... args) throws IOException {
    try {
      return redis.runScript(script, key, args);
    } catch (StoreException e) {
      throw new IOException(key + ": " + e, e);
    }
  }

  private static String optional(@Nullable String value) {
    return value == null ? "" : "=" + value;
  }
}
