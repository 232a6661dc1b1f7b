package dev.weir.config.yaml;

import java.util.List;

/** YAML keys with their values, in the order written, with no key twice. */
public final class Mapping extends YamlNode {
  /** One key and its value. */
  public static final class Entry {
    public final String name;
    public final YamlNode key;
    public final YamlNode value;

    public Entry(String name, YamlNode key, YamlNode value) {
      this.name = name;
      this.key = key;
      this.value = value;
    }
  }

  private final List<Entry> entries;

  public Mapping(Problems problems, int line, int column, List<Entry> entries) {
    super(problems, line, column);
    this.entries = entries;
  }

  @Override
  public String text() {
    throw problem(
        "expected one value but found keys; put the value in quotes if it starts with { or holds"
            + " a colon and a space");
  }

  @Override
  public List<Entry> entries() {
    return entries;
  }
}
