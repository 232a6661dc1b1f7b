package dev.weir.race.overload;

import dev.weir.bench.overload.Page;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each day's figures beside their targets, in Markdown. The targets are for Weir alone. */
final class Table {
  private static final int RECOVERY_SECONDS = 5;
  private static final String SCORE = "customers served";

  private record Target(String text, DoublePredicate isMetBy) {
    static final Target NONE = new Target("", value -> true);

    static Target atLeast(double least) {
      return new Target("at least " + number(least), value -> value >= least);
    }

    static Target atMost(int most) {
      return new Target("at most " + most, value -> value <= most);
    }
  }

  private final List<String> lines = new ArrayList<>();
  private final Set<Contender> contenders;

  Table(Set<Contender> contenders) {
    this.contenders = contenders;
    line("Day", "Figure", contenders.stream().map(contender -> contender.title), "Target", "");
    lines.add("|---".repeat(contenders.size() + 4) + "|");
  }

  void add(Day day, Map<Contender, Outcome> outcomes) {
    row(day.title, SCORE, figures(outcomes, Outcome::score), scoreTarget(day, outcomes));
    switch (day) {
      case SCRIPT, ATTACH_SCRIPT ->
          row("", "pool busy", figures(outcomes, Outcome::poolBusy), Target.atLeast(0.85));
      case SLOW, ATTACH_SLOW -> {
        row("", "pages that need the pool", served(outcomes, Page::needsPool), Target.NONE);
        row(
            "",
            "pages that do not",
            served(outcomes, page -> !page.needsPool()),
            Target.atLeast(0.99));
      }
      case FLOOD -> {
        row("", "critical page", served(outcomes, Page.CHECKOUT::equals), Target.atLeast(0.98));
        row(
            "",
            "useful work over capacity",
            figures(outcomes, Outcome::usefulWork),
            Target.atLeast(0.85));
      }
      default -> {}
    }
    Outcome weir = outcomes.get(Contender.WEIR);
    if (weir != null && day.isHarmless()) {
      row(
          "",
          "incidents logged",
          Map.of(Contender.WEIR, (double) weir.incidents()),
          Target.atMost(0));
    } else if (weir != null && weir.times().end() > weir.times().relief() + RECOVERY_SECONDS) {
      double watched = weir.times().end() - weir.times().relief();
      row(
          "",
          "seconds until all are served again, of " + number(watched) + " watched",
          Map.of(Contender.WEIR, weir.recovery()),
          Target.atMost(RECOVERY_SECONDS));
    }
  }

  void addCalm(double ratio) {
    row(
        Day.CALM.title,
        "throughput, over that without `overload`",
        Map.of(Contender.WEIR, ratio),
        Target.atLeast(0.98));
  }

  private static Target scoreTarget(Day day, Map<Contender, Outcome> outcomes) {
    return switch (day) {
      case SCRIPT, ATTACH_SCRIPT -> Target.atLeast(0.98);
      case SLOW, ATTACH_SLOW -> {
        double best = outcomes.values().iterator().next().bestOnSlowDatabase();
        yield new Target("0.9 of the best possible, " + number(best), value -> value >= 0.9 * best);
      }
      case FLOOD -> Target.NONE;
      case CPU, FILTER, TWO -> aheadOfPeers(figures(outcomes, Outcome::score));
      default -> Target.atLeast(0.995);
    };
  }

  private static Target aheadOfPeers(Map<Contender, Double> scores) {
    return scores.keySet().stream()
        .filter(contender -> contender != Contender.WEIR)
        .map(scores::get)
        .max(Double::compare)
        .map(best -> new Target("ahead of every peer", value -> value > best))
        .orElse(Target.NONE);
  }

  private static Map<Contender, Double> served(
      Map<Contender, Outcome> outcomes, Predicate<Page> pages) {
    return figures(outcomes, outcome -> outcome.served(pages));
  }

  private static Map<Contender, Double> figures(
      Map<Contender, Outcome> outcomes, ToDoubleFunction<Outcome> figure) {
    Map<Contender, Double> figures = new EnumMap<>(Contender.class);
    outcomes.forEach((contender, outcome) -> figures.put(contender, figure.applyAsDouble(outcome)));
    return figures;
  }

  private void row(String day, String figure, Map<Contender, Double> values, Target target) {
    String verdict = "";
    if (values.containsKey(Contender.WEIR) && !target.equals(Target.NONE)) {
      verdict = target.isMetBy.test(values.get(Contender.WEIR)) ? "met" : "MISSED";
    }
    Stream<String> cells =
        contenders.stream().map(values::get).map(value -> value == null ? "" : number(value));
    line(day, figure, cells, target.text, verdict);
  }

  private void line(
      String day, String figure, Stream<String> cells, String target, String verdict) {
    String middle = cells.collect(Collectors.joining(" | "));
    lines.add("| " + String.join(" | ", day, figure, middle, target, verdict) + " |");
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, value == Math.rint(value) ? "%.0f" : "%.3f", value);
  }

  @Override
  public String toString() {
    return String.join("\n", lines);
  }
}
