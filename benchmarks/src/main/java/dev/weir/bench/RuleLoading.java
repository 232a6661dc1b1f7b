package dev.weir.bench;

import dev.weir.config.RulesFile;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.rule.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Measures reading and compiling a rules file, which a start and a reload both do. */
public final class RuleLoading {
  private static final int[] SIZES = {1_000, 10_000};
  private static final int WARM_UPS = 10;
  private static final int RUNS = 11;
  private static final String[] RULES = {
    "- {uri: 'POST /api/thing%d/{id}/**', limit: [10/s, 120/min]}",
    "- {name: shop.Thing%d.*, limit: 5/min, by: user, ban: 1h}",
    "- {method: com.acme.Thing%d#find(String), interval: 15s, by: 'arg:0'}"
  };

  private RuleLoading() {}

  /** Takes an empty folder for the files. */
  public static void main(String[] args) throws IOException, InvalidRulesException {
    Path largest = write(Paths.get(args[0]), SIZES[SIZES.length - 1]);
    System.out.printf(Locale.ROOT, "the largest, in a new JVM: %.1f ms%n", millisToLoad(largest));
    for (int i = 0; i < WARM_UPS; i++) {
      millisToLoad(largest);
    }
    for (int size : SIZES) {
      Path file = write(Paths.get(args[0]), size);
      double[] millis = new double[RUNS];
      for (int run = 0; run < RUNS; run++) {
        millis[run] = millisToLoad(file);
      }
      Arrays.sort(millis);
      System.out.printf(
          Locale.ROOT,
          "%,6d rules, median reload: %.1f ms, heap kept: %.1f MB%n",
          size,
          millis[RUNS / 2],
          bytesKept(file) / 1e6);
    }
  }

  private static Path write(Path folder, int size) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("rules:");
    for (int i = 0; i < size; i++) {
      lines.add(String.format(Locale.ROOT, RULES[i % RULES.length], i));
    }
    return Files.write(folder.resolve(size + ".yaml"), lines);
  }

  private static long bytesKept(Path file) throws InvalidRulesException {
    long before = HeapPerKey.liveBytes();
    return HeapPerKey.liveBytesWith(Snapshot.of(RulesFile.load(file))) - before;
  }

  private static double millisToLoad(Path file) throws InvalidRulesException {
    long start = System.nanoTime();
    Snapshot.of(RulesFile.load(file));
    return (System.nanoTime() - start) / 1e6;
  }
}
