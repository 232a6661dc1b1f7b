package dev.weir.runtime;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Log;
import dev.weir.blocklog.BlockLog;
import dev.weir.blocklog.BlockRecorder;
import dev.weir.config.RulesFile;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.engine.Engine;
import dev.weir.rule.Config;
import dev.weir.rule.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    BlockLog log = BlockLogs.open(config, stores.redis, () -> config.timezone, health);
    recorder = new BlockRecorder(log, "benchmark", () -> true, Clock.SYSTEM, health);
    recorder.start();
    engine.onBlocked(recorder::record);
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
