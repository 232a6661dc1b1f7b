package dev.weir.config;

import dev.weir.config.yaml.Quantities;
import dev.weir.config.yaml.Spelling;
import dev.weir.limit.Algorithm;
import dev.weir.rule.Field;
import dev.weir.rule.RuleCheck;
import dev.weir.rule.RuleSpec;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.source.ValueSource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads the elements of a {@code RateLimit} annotation as the rules file's fields are read. */
public final class AnnotationValues {
  private AnnotationValues() {}

  /**
   * Makes the rule.
   *
   * @param elements those that were written, each as a list of its values
   * @throws IllegalArgumentException saying the cause and the fix
   */
  public static RuleSpec toSpec(String id, Target target, Map<String, List<String>> elements) {
    List<String> by = elements.getOrDefault("by", Collections.singletonList("user"));
    RuleSpec spec =
        RuleSpec.of(id, target)
            .with(Field.BY, by.stream().map(ValueSource::parseKey).collect(Collectors.toList()));
    String interval = text(elements, "interval");
    if (!interval.isEmpty() && !interval.equals("0")) {
      long seconds = Quantities.count(interval, 1);
      spec = spec.with(Field.INTERVAL, Duration.ofMillis(Quantities.millis(seconds + "s")));
    }
    String limit = text(elements, "limit");
    if (!limit.isEmpty()) {
      spec = spec.with(Field.LIMIT, Collections.singletonList(Quantities.rate(limit)));
      Optional<String> doubt = Quantities.doubt(limit);
      spec = doubt.isPresent() ? spec.withWarning(Field.LIMIT, doubt.get()) : spec;
    }
    String algorithm = text(elements, "algorithm");
    if (!algorithm.isEmpty()) {
      spec = spec.with(Field.ALGORITHM, Spelling.oneOf(Algorithm.RATES, algorithm));
    }
    String message = text(elements, "message");
    if (!message.isEmpty()) {
      spec = spec.with(Field.MESSAGE, message);
    }
    RuleCheck.check(
        spec,
        (field, problem) -> {
          throw new IllegalArgumentException(problem);
        });
    return spec;
  }

  private static String text(Map<String, List<String>> elements, String name) {
    return String.join("", elements.getOrDefault(name, Collections.emptyList())).trim();
  }
}
