package dev.weir.config.dynamic;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import dev.weir.config.yaml.Problem;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The format of the file of dynamic entries: {@code {"version": 1, "entries": {...}}}. */
final class DynamicJson {
  private static final int VERSION = 1;
  private static final String SHAPE = "expected \"version\" and \"entries\", once each";
  private static final Pattern PLACE = Pattern.compile(" at line \\d+ column \\d+");

  private DynamicJson() {}

  static String format(Map<String, String> entries) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.setIndent("  ");
      json.beginObject().name("version").value(VERSION).name("entries").beginObject();
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        json.name(entry.getKey()).value(entry.getValue());
      }
      json.endObject().endObject();
    }
    return text + "\n";
  }

  /** Throws a {@link Problem} for anything unknown, since the next write would drop it. */
  static Map<String, String> parse(String text) {
    JsonReader json = new JsonReader(new StringReader(text));
    json.setStrictness(Strictness.STRICT);
    try {
      return document(json);
    } catch (IOException | IllegalStateException | JsonParseException e) {
      // Gson's own message quotes the text around the mistake.
      Matcher place = PLACE.matcher(json.toString());
      throw damaged("unexpected JSON" + (place.find() ? place.group() : ""));
    }
  }

  private static Map<String, String> document(JsonReader json) throws IOException {
    Map<String, String> entries = null;
    boolean versioned = false;
    json.beginObject();
    while (json.hasNext()) {
      String key = json.nextName();
      if (key.equals("version") && !versioned) {
        versioned = true;
        if (!json.nextString().equals(String.valueOf(VERSION))) {
          throw Problem.ofFile("this Weir reads only version 1 of the file; use a newer Weir");
        }
      } else if (key.equals("entries") && entries == null) {
        entries = entries(json);
      } else {
        throw damaged(SHAPE);
      }
    }
    json.endObject();
    if (!versioned || entries == null || json.peek() != JsonToken.END_DOCUMENT) {
      throw damaged(SHAPE);
    }
    return Collections.unmodifiableMap(entries);
  }

  private static Map<String, String> entries(JsonReader json) throws IOException {
    Map<String, String> entries = new TreeMap<>();
    json.beginObject();
    while (json.hasNext()) {
      String field = json.nextName();
      // Someone who edits the file may write 15, false or an object without quotes.
      JsonElement value = JsonParser.parseReader(json);
      String text = value.isJsonPrimitive() ? value.getAsString() : value.toString();
      if (entries.put(field, text) != null) {
        throw damaged("the entry " + field + " is there twice");
      }
    }
    json.endObject();
    return entries;
  }

  private static Problem damaged(String how) {
    return Problem.ofFile("the file is damaged (" + how + "); repair it, or delete it");
  }
}
