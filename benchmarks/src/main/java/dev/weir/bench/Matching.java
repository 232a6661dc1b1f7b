package dev.weir.bench;

import dev.weir.config.RulesFile;
import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.rule.snapshot.Matches;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Finding a path's rules. The paths are drawn from all the rules, and every second just misses. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class Matching {
  private static final int PATHS = 1_024;

  /** A pattern, a path that it matches, and one that it nearly matches. */
  private static final String[][] SHAPES = {
    {"/api/%s/items/{id}", "/api/%s/items/4711", "/api/%s/orders/4711"},
    {"GET /shop/%s/**", "/shop/%s/cart/show", "/shop/%sx/cart/show"},
    {"/legacy/%s.do", "/legacy/%s.do", "/legacy/%s.jsp"}
  };

  @Param("1000")
  public int rules;

  private final String[] paths = new String[PATHS];

  private Snapshot snapshot;
  private int next;

  @Setup
  public void load() throws IOException, InvalidRulesException {
    Random random = new Random(1);
    String[] names = new String[rules];
    StringBuilder yaml = new StringBuilder("rules:\n");
    for (int i = 0; i < rules; i++) {
      names[i] = Long.toString(random.nextLong(1L << 37, 1L << 41), Character.MAX_RADIX);
      String pattern = SHAPES[i % SHAPES.length][0].formatted(names[i]);
      yaml.append("- {uri: '").append(pattern).append("', limit: 10/s}\n");
    }
    for (int i = 0; i < PATHS; i++) {
      int rule = random.nextInt(rules);
      paths[i] = SHAPES[rule % SHAPES.length][1 + i % 2].formatted(names[rule]);
    }
    Path file = Files.writeString(Files.createTempFile("rules", ".yaml"), yaml);
    snapshot = Snapshot.of(RulesFile.load(file));
  }

  @Benchmark
  public void match() {
    int turn = next++ & (PATHS - 1);
    Matches matches = new Matches();
    snapshot.match(new Request(paths[turn], ""), Stage.ENTRY, matches);
    if (matches.size() != 1 - turn % 2) {
      throw new IllegalStateException("the wrong rules for " + paths[turn]);
    }
  }
}
