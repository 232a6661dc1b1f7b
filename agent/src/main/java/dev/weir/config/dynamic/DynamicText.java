package dev.weir.config.dynamic;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.weir.config.yaml.Mapping;
import dev.weir.config.yaml.Problem;
import dev.weir.config.yaml.Problems;
import dev.weir.config.yaml.Scalar;
import dev.weir.config.yaml.Spelling;
import dev.weir.config.yaml.YamlNode;
import dev.weir.rule.DynamicEntry;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Takes a dynamic entry's field and value apart, for those who show or rewrite them. */
public final class DynamicText {
  public static final String EXPIRES = "expires";
  public static final String CLEAR = "clear";
  public static final String MORE_OVERRIDES = "more-overrides";

  private static final Pattern RULE_PREFIX = Pattern.compile("(?i)^\\s*(dyn|dynuri|rule)\\.");

  private DynamicText() {}

  /** The id of the rule that a field makes or changes; empty for a switch. */
  public static String ruleId(String field) {
    String[] parts = RULE_PREFIX.split(field, 2);
    return parts.length == 2 ? Spelling.plainSpaces(parts[1]) : "";
  }

  /** The field as the name of a switch, which may be written in any case. */
  public static String switchName(String field) {
    return Spelling.plainSpaces(field).toLowerCase(Locale.ROOT);
  }

  /** Whether the field is the one that sets the mode of overload protection. */
  public static boolean isOverload(String field) {
    return switchName(field).equals(DynamicEntry.OVERLOAD);
  }

  /** Whether the field only changes a rule, and so is applied after those that can make one. */
  public static boolean onlyChanges(String field) {
    return Spelling.normal(field).startsWith("rule.");
  }

  /** A rule's value written out in full, be it short, JSON or YAML. It may hold secrets. */
  public static Optional<JsonObject> members(String value) {
    Problems problems = new Problems();
    try {
      JsonObject members = new JsonObject();
      for (Mapping.Entry member :
          DynamicReader.asObject(DynamicReader.node(value, problems)).entries()) {
        members.add(member.name, typed(member.name, json(member.value)));
      }
      return problems.count() == 0 ? Optional.of(members) : Optional.empty();
    } catch (Problem | IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }

  private static JsonElement typed(String name, JsonElement value) {
    String text = value.isJsonPrimitive() && !name.equals("message") ? value.getAsString() : "";
    if (text.matches("[1-9]\\d{0,9}")) {
      return new JsonPrimitive(Long.valueOf(text));
    }
    return text.matches("true|false") ? new JsonPrimitive(Boolean.valueOf(text)) : value;
  }

  private static JsonElement json(YamlNode node) {
    if (node instanceof Mapping) {
      JsonObject object = new JsonObject();
      node.entries().forEach(member -> object.add(member.name, json(member.value)));
      return object;
    }
    if (node instanceof Scalar && !node.items().isEmpty()) {
      return new JsonPrimitive(node.text());
    }
    JsonArray array = new JsonArray();
    node.items().forEach(item -> array.add(json(item)));
    return array;
  }
}
