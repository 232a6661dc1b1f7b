package dev.weir.config;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.base.Layer;
import dev.weir.base.Log;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.config.yaml.Problem;
import dev.weir.config.yaml.TextFile;
import dev.weir.rule.Config;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands each valid version of the rules file to a consumer, and reports the invalid ones.
 *
 * <p>It compares content, as a symlink swap can keep the size and the time. The bytes compared are
 * the bytes parsed, so no save can slip in between.
 */
public final class RulesWatcher {
  private static final long SETTLE_MILLIS = 500;
  private static final long RETRY_MILLIS = 30_000;
  private static final int MOST_SHOWN = 20;

  private final Path file;
  private final Clock clock;
  private final Health health;
  private final Log log;
  private final Layer layer;
  private final Consumer<Config> consumer;

  private @Nullable Content seen;
  private long seenAt;
  private @Nullable Content tried;
  private long triedAt;
  private List<String> logged = Collections.emptyList();
  private boolean everLoaded;

  public RulesWatcher(Path file, Clock clock, Health health, Consumer<Config> consumer) {
    this.file = file;
    this.clock = clock;
    this.health = health;
    this.log = health.log;
    this.layer = health.layer(Health.RULES);
    this.consumer = consumer;
  }

  /** The first load, with no wait. False, after an ERROR that says why, if nothing was loaded. */
  public synchronized boolean loadNow() {
    guarded(() -> load(look()));
    return !layer.failing();
  }

  /** Loads the file if it has changed and then held still. Call about four times a second. */
  public synchronized void poll() {
    guarded(
        () -> {
          Content content = look();
          // A refused file is retried, to repeat the ERROR and to notice a new secret file.
          boolean due =
              !content.sameAs(tried) || (layer.failing() && passed(triedAt, RETRY_MILLIS));
          if (due && passed(seenAt, SETTLE_MILLIS)) {
            load(content);
          }
        });
  }

  private Content look() {
    Content content = new Content(file);
    if (seen == null || !content.sameAs(seen)) {
      seen = content;
      seenAt = clock.millis();
    }
    return seen;
  }

  private void load(Content content) {
    if (!content.sameAs(tried)) {
      logged = Collections.emptyList();
    }
    tried = content;
    triedAt = clock.millis();
    try {
      consumer.accept(RulesFile.parse(file, content::bytes, System.getenv()));
      everLoaded = true;
      health.fileErrors(Collections.emptyList());
      layer.recovered();
    } catch (InvalidRulesException e) {
      report(e.problems());
    }
  }

  private void report(List<String> problems) {
    List<String> lines =
        new ArrayList<>(problems.subList(0, Math.min(problems.size(), MOST_SHOWN)));
    if (problems.size() > MOST_SHOWN) {
      lines.add(problems.size() - MOST_SHOWN + " more problems; the check command lists them");
    }
    health.fileErrors(lines);
    layer.failed(file + " is refused; " + consequence());
    if (!problems.equals(logged)) {
      lines.forEach(log::error);
    }
    logged = problems;
  }

  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (Throwable t) {
      health.fileErrors(Collections.emptyList());
      layer.failed(file + " could not be loaded; " + consequence(), t);
    }
  }

  private String consequence() {
    return everLoaded
        ? "the last good rules stay in force"
        : "nothing is limited until it is valid";
  }

  /** A clock that steps back must not hold a reload up. */
  private boolean passed(long since, long millis) {
    return Math.abs(clock.millis() - since) >= millis;
  }

  /** What one look at the file found: its bytes, or why there are none. */
  private static final class Content {
    private byte[] bytes = {};
    private String failure = "";

    Content(Path file) {
      try {
        bytes = TextFile.read(file);
      } catch (Problem e) {
        failure = String.valueOf(e.getMessage());
      }
    }

    byte[] bytes() {
      if (!failure.isEmpty()) {
        throw Problem.ofFile(failure);
      }
      return bytes;
    }

    boolean sameAs(@Nullable Content other) {
      return other != null && failure.equals(other.failure) && Arrays.equals(bytes, other.bytes);
    }
  }
}
