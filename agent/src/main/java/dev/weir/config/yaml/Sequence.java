package dev.weir.config.yaml;

import java.util.List;

/** A YAML list. */
public final class Sequence extends YamlNode {
  private final List<YamlNode> items;

  Sequence(Problems problems, int line, int column, List<YamlNode> items) {
    super(problems, line, column);
    this.items = items;
  }

  @Override
  public String text() {
    throw problem(
        "expected one value but found a list; give one value, in quotes if it starts with [");
  }

  @Override
  public List<YamlNode> items() {
    return items;
  }

  @Override
  public List<Mapping.Entry> entries() {
    throw problem("expected keys but found a list; write 'key: value' lines with no dash");
  }
}
