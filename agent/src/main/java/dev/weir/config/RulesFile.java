package dev.weir.config;

import dev.weir.config.yaml.InvalidRulesException;
import dev.weir.config.yaml.Problem;
import dev.weir.config.yaml.Problems;
import dev.weir.config.yaml.Substitution;
import dev.weir.config.yaml.TextFile;
import dev.weir.config.yaml.YamlNode;
import dev.weir.config.yaml.YamlTree;
import dev.weir.rule.Config;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/** Reads a rules file: all of it, or none of it and every reason why. */
public final class RulesFile {
  private RulesFile() {}

  public static Config load(Path file) throws InvalidRulesException {
    return parse(file, () -> TextFile.read(file), System.getenv());
  }

  /** {@code file} names the content in problems, and is where relative paths start. */
  static Config parse(Path file, Supplier<byte[]> content, Map<String, String> environment)
      throws InvalidRulesException {
    Problems problems = new Problems();
    try {
      Substitution substitution = new Substitution(environment, file);
      YamlNode root = YamlTree.parse(TextFile.decode(content.get()), substitution, problems);
      Config config = ConfigReader.read(root, file);
      if (problems.count() == 0) {
        return config;
      }
    } catch (Problem fatal) {
      problems.add(fatal);
    }
    throw problems.refusal(file.toString());
  }
}
