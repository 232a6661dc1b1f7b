package dev.weir.redis.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.base.Health;
import dev.weir.redis.link.LinkPool;
import dev.weir.rule.settings.RedisSettings;
import dev.weir.store.StoreException;
import java.io.Closeable;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.UnifiedJedis;

/**
 * The client for a single Redis, a Sentinel's master or a Cluster. It connects and reconnects in
 * the background, and every failure is a {@link StoreException}. The keys of one call must share a
 * slot, and its lists must not change once they are handed over.
 */
public final class Redis implements Closeable {
  private static final long START_MILLIS = 1_500;
  private static final long SEND_NANOS = SECONDS.toNanos(2);

  public final RedisSettings settings;

  private final SlotMap slots;
  private final RedisWatcher watcher;
  public final Latencies latencies = new Latencies();
  private final AtomicReference<@Nullable BackgroundCommands> background = new AtomicReference<>();
  private volatile boolean closed;

  private Redis(RedisSettings settings, String meanwhile, Health health) {
    this.settings = settings;
    slots = new SlotMap(settings);
    watcher = new RedisWatcher(settings, slots, meanwhile, health);
  }

  /** As {@link #open(RedisSettings, String, Health)}, for a command that limits no calls. */
  public static Redis open(RedisSettings settings, Health health) {
    return open(settings, "the fleet cannot be read", health);
  }

  /**
   * Returns at once. Calls fail until there is a connection: see {@link #awaitFirstTry}.
   *
   * @param meanwhile what an outage means for the app's calls, as the first words of its alarm
   */
  public static Redis open(RedisSettings settings, String meanwhile, Health health) {
    Redis redis = new Redis(settings, meanwhile, health);
    redis.watcher.start();
    return redis;
  }

  /** Waits, briefly, until the first try to connect has ended either way. */
  public void awaitFirstTry() {
    try {
      watcher.awaitFirstTry(START_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs a script once at most, and answers as {@link ScriptCall#await} does. */
  public Object eval(Script script, List<String> keys, List<String> args, long timeoutNanos) {
    return start(script, keys, args, timeoutNanos).await();
  }

  /** As {@link #eval}, but waits later, so that calls for several slots travel together. */
  public ScriptCall start(Script script, List<String> keys, List<String> args, long timeoutNanos) {
    ScriptCall reply = new ScriptCall(script, keys, args, timeoutNanos, latencies);
    submit(reply);
    return reply;
  }

  /** As {@link #eval} and in order with it, but nobody waits, and a failure goes to Health. */
  public void send(Script script, List<String> keys, List<String> args) {
    submit(
        new QueuedCall(script, keys, args, SEND_NANOS) {
          @Override
          void fail(String cause) {
            watcher.failed(cause);
          }
        });
  }

  /**
   * Runs commands for a background thread, each at the master of its first key and with a bounded
   * wait. The client has no pipelines or transactions.
   */
  public <T extends @Nullable Object> T control(Function<UnifiedJedis, T> commands) {
    return commands.apply(background().client);
  }

  /** Runs a script on one key, for a background thread. Each argument is sent as its text. */
  public Object runScript(Script script, String key, Object... args) {
    List<String> texts = Stream.of(args).map(String::valueOf).collect(Collectors.toList());
    return control(client -> client.eval(script.source, Collections.singletonList(key), texts));
  }

  /** Gives each key that matches, on every master, once or more. For a background thread. */
  public void scan(String pattern, Consumer<String> keys) {
    try {
      BackgroundCommands commands = background();
      BackgroundCommands.Scan scan = new BackgroundCommands.Scan(pattern);
      while (commands.scanPage(scan, keys)) {}
    } catch (StoreException e) {
      boolean proxy = slots.fault() == null && sharding() == Sharding.BY_KEY;
      throw proxy ? new StoreException("a sharding proxy does not list its keys: " + e) : e;
    }
  }

  /** Reads the next page of a scan, and tells whether there is another. */
  public boolean scanPage(BackgroundCommands.Scan scan, Consumer<String> keys) {
    return background().scanPage(scan, keys);
  }

  public Sharding sharding() {
    return slots.sharding();
  }

  /** The key's hash slot; outside a cluster, 0. */
  public int slot(String key) {
    return slots.slot(key);
  }

  @Override
  public void close() {
    closed = true;
    BackgroundCommands used = background.get();
    if (used != null) {
      used.close();
    }
    boolean interrupted = Thread.interrupted();
    try {
      watcher.stop();
      slots.close();
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  void submit(QueuedCall call) {
    try {
      slots.owner(call.keys.isEmpty() ? 0 : slot(call.keys.get(0))).submit(call);
    } catch (StoreException e) {
      call.fail(e.toString());
    }
  }

  /** Made on first use, as it loads most of Jedis. */
  private BackgroundCommands background() {
    awaitFirstTry();
    BackgroundCommands used =
        background.updateAndGet(old -> old == null ? new BackgroundCommands(settings, slots) : old);
    if (used == null || closed) {
      throw new StoreException(LinkPool.STOPPED);
    }
    return used;
  }
}
