package dev.weir.console;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.weir.base.Digests;
import dev.weir.config.SettingsJson;
import dev.weir.config.dynamic.DynamicText;
import dev.weir.edit.EntryWords;
import dev.weir.rule.Field;
import dev.weir.rule.snapshot.Snapshot;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Masks the secrets in a dynamic entry's value, so that it can be shown. */
final class EntryText {
  private static final Pattern MAY_HOLD_KEYS = Pattern.compile("(?i)overrides|keys\\W*:");

  private EntryText() {}

  /**
   * Replaces each override key that may be a secret by its digest, which matches the same caller if
   * it is written back. If the entry is not in force, any key may be a secret.
   */
  static String shown(String field, String value, boolean inForce, Snapshot rules) {
    if (!MAY_HOLD_KEYS.matcher(value).find()) {
      return value;
    }
    UnaryOperator<String> show =
        rules
            .rule(DynamicText.ruleId(field))
            .filter(rule -> inForce && rule.tiers().stream().noneMatch(tier -> tier.rekeyed))
            .<UnaryOperator<String>>map(rule -> rule.keyFormat::shown)
            .orElse(EntryText::digest);
    return DynamicText.members(value)
        .filter(members -> replaceKeys(members, show))
        .map(JsonObject::toString)
        .orElse(SettingsJson.MASK);
  }

  /** False if the entry has an unexpected shape, in which a key could be missed. */
  private static boolean replaceKeys(JsonObject members, UnaryOperator<String> show) {
    for (Map.Entry<String, JsonElement> member : members.entrySet()) {
      String name = member.getKey();
      JsonArray items = EntryWords.items(member.getValue());
      if (name.equals(Field.OVERRIDES.name) || name.equals(DynamicText.MORE_OVERRIDES)) {
        if (!items.asList().stream().allMatch(tier -> replaceKeysOfTier(tier, show))) {
          return false;
        }
      } else if (MAY_HOLD_KEYS.matcher(name + ":").find() || !isFlat(items)) {
        return false;
      }
    }
    return true;
  }

  private static boolean replaceKeysOfTier(JsonElement tier, UnaryOperator<String> show) {
    if (!tier.isJsonObject()) {
      return false;
    }
    for (Map.Entry<String, JsonElement> member : tier.getAsJsonObject().entrySet()) {
      JsonArray items = EntryWords.items(member.getValue());
      if (!isFlat(items)) {
        return false;
      }
      if (!member.getKey().equals(Field.LIMIT.name)) {
        JsonArray keys = new JsonArray();
        items.forEach(key -> keys.add(show.apply(key.getAsString())));
        member.setValue(keys);
      }
    }
    return true;
  }

  private static boolean isFlat(JsonArray items) {
    return items.asList().stream().allMatch(JsonElement::isJsonPrimitive);
  }

  private static String digest(String key) {
    return Digests.isDigest(key) ? key : Digests.of(key);
  }
}
