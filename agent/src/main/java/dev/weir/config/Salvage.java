package dev.weir.config;

import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.config.yaml.Problem;
import dev.weir.config.yaml.TextFile;
import dev.weir.rule.Config;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds in a refused rules file which fleet it is for. It goes by lines, as the YAML may be bad.
 */
public final class Salvage {
  private static final Pattern SECTION = Pattern.compile("[^\\s#}\\]]");
  private static final Pattern WANTED = Pattern.compile("[\"']?(app|store)[\"']?\\s*:");

  private Salvage() {}

  /** What {@code app} and {@code store} say, or null if the fault lies in them. */
  public static @Nullable Config appAndStore(Path file) {
    try {
      StringBuilder kept = new StringBuilder();
      boolean keeping = false;
      for (String line : TextFile.decode(TextFile.read(file)).split("\n", -1)) {
        if (SECTION.matcher(line).lookingAt()) {
          keeping = WANTED.matcher(line).lookingAt();
        }
        if (keeping) {
          kept.append(line).append('\n');
        }
      }
      byte[] bytes = kept.toString().getBytes(StandardCharsets.UTF_8);
      return RulesFile.parse(file, () -> bytes, System.getenv());
    } catch (Problem | InvalidRulesException e) {
      return null;
    }
  }
}
