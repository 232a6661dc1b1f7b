package dev.weir.race;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs contenders by turns, so that a drift in the machine's speed reaches them all, and prints
 * each figure as its median and range.
 */
public final class Race {
  private final String title;
  private final Map<String, Callable<Map<String, Double>>> contenders = new LinkedHashMap<>();
  private final Map<String, Map<String, List<Double>>> figures = new LinkedHashMap<>();

  public Race(String title) {
    this.title = title;
  }

  /** Adds a contender, one run of which gives its figures by their units. */
  public Race enter(String name, Callable<Map<String, Double>> run) {
    contenders.put(name, run);
    figures.put(name, new TreeMap<>());
    return this;
  }

  public Race run(int rounds) throws Exception {
    return run(rounds, order -> Collections.rotate(order, 1));
  }

  /** Keeps neighbours together in every round, and lets each go first as often as the other. */
  public Race runBackAndForth(int rounds) throws Exception {
    return run(rounds, Collections::reverse);
  }

  private Race run(int rounds, Consumer<List<String>> reorder) throws Exception {
    System.out.printf("%n%s%n", title);
    List<String> order = new ArrayList<>(contenders.keySet());
    for (int round = 0; round < rounds; round++) {
      for (String name : order) {
        contenders.get(name).call().forEach((unit, value) -> samples(name, unit).add(value));
      }
      reorder.accept(order);
    }
    figures.forEach(this::print);
    return this;
  }

  double median(String name, String unit) {
    List<Double> sorted = figures.get(name).get(unit).stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  double highest(String name, String unit) {
    return Collections.max(samples(name, unit));
  }

  public PairedRatio ratio(String name, String rival, String unit) {
    return new PairedRatio(samples(name, unit), samples(rival, unit));
  }

  /** The lowest of these contenders' medians. */
  double lowest(String unit, String... names) {
    return Stream.of(names).mapToDouble(name -> median(name, unit)).min().orElseThrow();
  }

  public static void atLeast(double target, String what, double ratio) {
    verdict(what, ratio, "at least", target, ratio >= target);
  }

  static void atMost(double target, String what, double ratio) {
    verdict(what, ratio, "at most", target, ratio <= target);
  }

  private static void verdict(String what, double ratio, String bound, double target, boolean met) {
    System.out.printf(
        Locale.ROOT,
        "  %s: %.3f (target: %s %.3f) %s%n",
        what,
        ratio,
        bound,
        target,
        met ? "met" : "MISSED");
  }

  private List<Double> samples(String name, String unit) {
    return figures.get(name).computeIfAbsent(unit, first -> new ArrayList<>());
  }

  private void print(String name, Map<String, List<Double>> byUnit) {
    System.out.printf("  %-28s", name);
    byUnit.forEach(
        (unit, values) ->
            System.out.printf(
                "  %-32s",
                "%s %s (%s to %s)"
                    .formatted(
                        number(median(name, unit)),
                        unit,
                        number(Collections.min(values)),
                        number(Collections.max(values)))));
    System.out.println();
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
  }
}
