package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Log;
import dev.weir.blocked.LocalBlocks;
import dev.weir.blocklog.BlockLog;
import dev.weir.blocklog.BlockRecorder;
import dev.weir.config.RulesFile;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.engine.Engine;
import dev.weir.rejections.Blocked;
import dev.weir.rule.Config;
import dev.weir.rule.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.NullMarked;

/**
 * The agent's engine without its hooks, so that a benchmark can call it. It is in the agent's
 * package so that the store and the block log are wired by the code that ships.
 */
@NullMarked
public final class Rig implements AutoCloseable {
  private final Health health =
      new Health(new Log(System.err, Log.Level.WARN, Clock.SYSTEM), Clock.SYSTEM);
  private final Housekeeping housekeeping = new Housekeeping("housekeeping", health);
  private final Stores stores;
  private final Engine engine;
  private final BlockRecorder recorder;

  /** Writes the rules into a new folder under {@code parent}, and puts them in force. */
  public Rig(Path parent, String rules) throws IOException, InvalidRulesException {
    Path file = Files.createTempDirectory(parent, "rig").resolve("rules.yaml");
    Config config = RulesFile.load(Files.writeString(file, rules));
    stores = new Stores(config, health, housekeeping);
    engine = new Engine(stores.store, Clock.SYSTEM, health);
    engine.publish(Snapshot.of(config));
    // After each review, every caller of a flood is announced again.
    housekeeping.every(Agent.REVIEW_MILLIS, "rule review", engine::reviewRules);
    BlockLog log = BlockLogs.open(config, stores.redis, () -> config.timezone, health);
    recorder = new BlockRecorder(log, "benchmark", () -> true, Clock.SYSTEM, health);
    recorder.start();
    // With a console, the agent also notes who is blocked.
    LocalBlocks notes = new LocalBlocks("", engine, stores.store, null, Clock.SYSTEM, health.log);
    housekeeping.every(LocalBlocks.TICK_MILLIS, "blocked now", notes::tick);
    Consumer<Blocked> noting = notes::note;
    engine.onBlocked(noting.andThen(recorder::record));
  }

  public Engine engine() {
    return engine;
  }

  @Override
  public void close() {
    housekeeping.stop();
    recorder.close();
    stores.close();
  }
}
