package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Digests;
import dev.weir.base.Health;
import dev.weir.base.Threads;
import dev.weir.blocked.BlockedNow;
import dev.weir.blocked.Board;
import dev.weir.blocked.FileBoard;
import dev.weir.blocked.LocalBlocks;
import dev.weir.engine.Counters;
import dev.weir.engine.Engine;
import dev.weir.fleet.Fleet;
import dev.weir.fleet.LocalNode;
import dev.weir.redis.RedisBoard;
import dev.weir.redis.client.Redis;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Config;
import dev.weir.rule.settings.StoreSettings;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Wires who is blocked now. It runs only where some console can ask. */
final class Blocking {
  private static final long STOP_MILLIS = 1_000;

  private final Engine engine;
  private final boolean needed;
  private final @Nullable Board board;
  private final LocalBlocks localBlocks;
  private final Housekeeping background;
  private final Thread atExit = Threads.daemon("blocked-exit", this::stop);

  Blocking(Config config, Engine engine, Stores stores, LocalNode node, Health health) {
    this.engine = engine;
    this.needed = isNeeded(config);
    this.board = board(config, stores.redis);
    this.localBlocks =
        new LocalBlocks(
            board == null ? "" : node.report().member(),
            engine,
            stores.store,
            board,
            Clock.SYSTEM,
            health.log);
    this.background = new Housekeeping("blocked", health);
    if (needed) {
      background.every(LocalBlocks.TICK_MILLIS, "blocked now", localBlocks::tick);
    }
    if (board != null) {
      Runtime.getRuntime().addShutdownHook(atExit);
    }
  }

  static boolean isNeeded(Config config) {
    return config.console != null || config.store.type != StoreSettings.Type.MEMORY;
  }

  static @Nullable Board board(Config config, @Nullable Redis redis) {
    if (redis != null) {
      return new RedisBoard(redis, redis.settings.prefix, config.app);
    }
    Path folder = config.dataDir.resolve(Digests.safeName(config.app) + ".blocked");
    return config.store.type == StoreSettings.Type.FILE
        ? new FileBoard(folder, Clock.SYSTEM)
        : null;
  }

  Consumer<Blocked> listener() {
    return needed ? localBlocks::note : blocked -> {};
  }

  BlockedNow view(Counters counters, Fleet fleet) {
    return new BlockedNow(engine, counters, fleet::nodes, board, localBlocks, Clock.SYSTEM);
  }

  void close() {
    if (Runtime.getRuntime().removeShutdownHook(atExit)) {
      stop();
    }
    background.stop();
  }

  private void stop() {
    background.runNow(STOP_MILLIS, "blocked now", localBlocks::stop);
  }
}
