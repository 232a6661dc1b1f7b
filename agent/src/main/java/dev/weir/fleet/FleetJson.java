package dev.weir.fleet;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.weir.base.Gsons;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JSON in which reports and changes are kept. It does not trust what it reads. */
public final class FleetJson {
  private static final Gson GSON = Gsons.builder().disableHtmlEscaping().create();

  private FleetJson() {}

  /** On one line. */
  public static String write(Object value) {
    return GSON.toJson(value);
  }

  /** Empty if the text is not of that shape, or holds a null or a negative number. */
  public static <T> Optional<T> read(String text, Class<T> type) {
    try {
      JsonElement tree = JsonParser.parseString(text);
      return sound(tree) ? Optional.of(GSON.fromJson(tree, type)) : Optional.empty();
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
  }

  private static boolean sound(JsonElement element) {
    if (element.isJsonObject()) {
      return element.getAsJsonObject().asMap().values().stream().allMatch(FleetJson::sound);
    }
    if (element.isJsonArray()) {
      return element.getAsJsonArray().asList().stream().allMatch(FleetJson::sound);
    }
    return element.isJsonPrimitive()
        && (!element.getAsJsonPrimitive().isNumber() || element.getAsLong() >= 0);
  }

  /** The changes among these lines, in their order, up to what a history keeps. */
  public static List<Change> readChanges(List<String> lines) {
    // A write is repeated if its reply is lost, so a line may be there twice.
    return lines.stream()
        .distinct()
        .flatMap(line -> read(line, Change.class).map(Stream::of).orElseGet(Stream::empty))
        .filter(change -> !change.action.isEmpty())
        .limit(Change.MOST_KEPT)
        .collect(Collectors.toList());
  }
}
