package dev.weir.race.overload;

import dev.weir.bench.overload.Shop;
import dev.weir.it.harness.Build;
import dev.weir.race.RacedApp;
import dev.weir.race.server.ServletRace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Races Weir and its peers through the days that its arguments name, or all of them. The arguments
 * may also name contenders, and hold settings such as threads=20.
 */
public final class OverloadRace {
  /**
   * The first three make the {@link Shape}, and the last three are the seconds in {@link Times}.
   */
  private static final Pattern SETTING =
      Pattern.compile(
          "server=(tomcat|webflux|webflux-on-loop)"
              + "|threads=(virtual|[1-9]\\d{0,3})|scale=(0\\.[1-9]|[1-9]\\d?|100)"
              + "|(seed|calm|after)=\\d{1,3}|scored=[1-9]\\d{0,2}");

  private static final double TOLERABLE_LAG_SECONDS = 0.05;
  private static final int CALM_ROUNDS = 5;

  private final Path folder = Build.projectFile("benchmarks/target/overload");
  private final Shape shape = Shape.fromProperties();
  private final Map<Day, Map<Contender, Outcome>> outcomes = new EnumMap<>(Day.class);

  private final RacedApp app =
      shape.isWebFlux() ? RacedApp.shop() : RacedApp.onOwnClassPath(Shop.class);

  private OverloadRace() throws IOException {}

  public static void main(String[] args) throws Exception {
    Set<Day> days = EnumSet.noneOf(Day.class);
    Set<Contender> contenders = EnumSet.noneOf(Contender.class);
    for (String argument : args) {
      if (SETTING.matcher(argument).matches()) {
        String[] setting = argument.split("=", 2);
        System.setProperty(setting[0], setting[1]);
      } else if (!choose(argument, Day.values(), days)
          && !choose(argument, Contender.values(), contenders)) {
        System.err.printf(
            "%s is none of these.%nDays: %s%nContenders: %s%nSettings: %s%n",
            argument,
            words(Day.values()),
            words(Contender.values()),
            "server=tomcat|webflux|webflux-on-loop threads=N|virtual scale=0.1..100"
                + " seed=N calm=SECONDS scored=SECONDS after=SECONDS");
        System.exit(2);
      }
    }
    boolean needsTomcat = System.getProperty("threads") != null || days.contains(Day.CALM);
    if (Shape.fromProperties().isWebFlux() && needsTomcat) {
      System.err.println("The setting threads and the day calm are for Tomcat only.");
      System.exit(2);
    }
    new OverloadRace()
        .run(
            days.isEmpty() ? EnumSet.allOf(Day.class) : days,
            contenders.isEmpty() ? EnumSet.allOf(Contender.class) : contenders);
  }

  private void run(Set<Day> days, Set<Contender> contenders) throws Exception {
    System.out.printf(
        "%d cores, %s, time scale %s. Logs and series go to %s.%n",
        Runtime.getRuntime().availableProcessors(), shape.server(), shape.scale(), folder);
    for (List<Day> run : runs(days)) {
      for (Contender contender : sentinelFirst(contenders)) {
        if (contender == Contender.WEIR || !run.get(0).attaches()) {
          play(run, contender);
        }
      }
    }
    Table table = new Table(contenders);
    outcomes.forEach(table::add);
    plot();
    if (days.contains(Day.CALM) && contenders.contains(Contender.WEIR) && !shape.isWebFlux()) {
      table.addCalm(ServletRace.withOverload(CALM_ROUNDS));
    }
    System.out.printf("%n%s%n", table);
  }

  /** Sentinel reads the machine's load, which stays high for minutes after a flood of the CPU. */
  private static List<Contender> sentinelFirst(Set<Contender> contenders) {
    return contenders.stream()
        .sorted(Comparator.comparing(it -> it != Contender.SENTINEL))
        .toList();
  }

  /**
   * The days that each JVM sees. The harmless ones share one, to save time. The CPU's flood comes
   * last, for Sentinel's sake.
   */
  private static List<List<Day>> runs(Set<Day> days) {
    List<List<Day>> runs = new ArrayList<>();
    days.stream()
        .filter(day -> !day.isHarmless() && day != Day.CALM)
        .forEach(day -> runs.add(List.of(day)));
    runs.add(days.stream().filter(Day::isHarmless).toList());
    runs.removeIf(List::isEmpty);
    runs.sort(Comparator.comparing(run -> run.contains(Day.CPU)));
    return runs;
  }

  private void play(List<Day> run, Contender contender) throws Exception {
    Day first = run.get(0);
    Path home =
        folder.resolve((first.isHarmless() ? "harmless" : word(first)) + "-" + word(contender));
    try (RunningShop shop = new RunningShop(home, first, contender, shape, app)) {
      if (first != Day.COLD) {
        shop.warmUp();
      }
      for (Day day : run) {
        Times times = Times.of(day, shape, day != first, watchesRecovery(day, contender));
        Outcome outcome = Trial.play(shop, day, shape, times);
        outcomes
            .computeIfAbsent(day, absent -> new EnumMap<>(Contender.class))
            .put(contender, outcome);
        Second.write(Second.all(outcome), home.resolve(word(day) + ".csv"));
        System.out.printf(
            Locale.ROOT,
            "  %-14s %-10s %.3f  (99%% of calls sent within %.0f ms%s)%n",
            word(day),
            word(contender),
            outcome.score(),
            outcome.senderLag() * 1e3,
            outcome.senderLag() > TOLERABLE_LAG_SECONDS ? ": THE SENDER FELL BEHIND" : "");
      }
      if (contender == Contender.WEIR) {
        shop.expectWeir();
      }
    }
  }

  /** The table needs Weir's recovery, and the plot needs that of the unguarded shop. */
  private static boolean watchesRecovery(Day day, Contender contender) {
    return contender == Contender.WEIR
        ? !day.isHarmless()
        : contender == Contender.NONE && day == Day.SCRIPT;
  }

  private void plot() throws IOException {
    Map<Contender, Outcome> script = outcomes.getOrDefault(Day.SCRIPT, Map.of());
    if (script.containsKey(Contender.WEIR) && script.containsKey(Contender.NONE)) {
      Path file = folder.resolve("overload.svg");
      Files.writeString(file, Plot.draw(script.get(Contender.WEIR), script.get(Contender.NONE)));
      System.out.println("The plot is " + file);
    }
  }

  private static <E extends Enum<E>> boolean choose(String argument, E[] all, Set<E> chosen) {
    Optional<E> named = Stream.of(all).filter(value -> word(value).equals(argument)).findAny();
    named.ifPresent(chosen::add);
    return named.isPresent();
  }

  private static String words(Enum<?>[] all) {
    return Stream.of(all).map(OverloadRace::word).collect(Collectors.joining(" "));
  }

  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
