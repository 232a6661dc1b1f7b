package dev.weir.race;

import dev.weir.race.server.EventLoopRaces;
import dev.weir.race.server.ServletRace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs the races that its arguments name, or all of them. A number among them sets the rounds. */
public final class Races {
  private static final int ROUNDS = 5;

  private static final List<String> WITH_PARTS = List.of("redis", "outbound");
  private static final List<String> WITH_WARM_UP =
      List.of("redis", "servlet", "flood", "webflux", "grpc", "gateway", "outbound");

  private interface Event {
    void run(int rounds) throws Exception;
  }

  private Races() {}

  private static Map<String, Event> all() {
    Map<String, Event> all = new LinkedHashMap<>();
    all.put("decisions", LocalRaces::decisions);
    all.put("single", LocalRaces::singleKey);
    all.put("rejections", LocalRaces::rejections);
    all.put("methods", LocalRaces::methods);
    all.put("heap", LocalRaces::heap);
    all.put("matching", LocalRaces::matching);
    all.put("file", FileRace::run);
    all.put("redis", RedisRaces::run);
    all.put("others", LocalRaces::otherPaths);
    all.put("tokens", LocalRaces::tokens);
    all.put("servlet", ServletRace::run);
    all.put("flood", ServletRace::flood);
    all.put("webflux", EventLoopRaces::webFlux);
    all.put("grpc", EventLoopRaces::grpc);
    all.put("gateway", EventLoopRaces::gateway);
    all.put("outbound", OutboundRaces::run);
    all.put("startup", StartUpRace::run);
    return all;
  }

  private static String value(String setting) {
    return setting.split("=", 2)[1];
  }

  /** Says why a setting among these arguments would do nothing, if one would. */
  static Optional<String> idleSetting(List<String> arguments) {
    Set<String> every = all().keySet();
    List<String> named =
        arguments.stream()
            .filter(word -> every.contains(word) || word.startsWith("against="))
            .toList();
    Collection<String> races = named.isEmpty() ? every : named;
    if (sets(arguments, "only=") && !WITH_PARTS.containsAll(races)) {
      return Optional.of(
          "only=PART is for the races " + WITH_PARTS + ". Name one, and no other race.");
    }
    if (sets(arguments, "warm=") && Collections.disjoint(races, WITH_WARM_UP)) {
      return Optional.of("warm=SECONDS needs one of the races " + WITH_WARM_UP + ".");
    }
    return Optional.empty();
  }

  private static boolean sets(List<String> arguments, String setting) {
    return arguments.stream().anyMatch(word -> word.startsWith(setting));
  }

  private static void refuse(String reason) {
    System.err.println(reason);
    System.exit(2);
  }

  public static void main(String[] args) throws Exception {
    Map<String, Event> all = all();
    List<Event> chosen = new ArrayList<>();
    int rounds = ROUNDS;
    for (String argument : args) {
      if (argument.matches("[1-9][0-9]?")) {
        rounds = Integer.parseInt(argument);
      } else if (argument.matches("warm=\\d{1,3}")) {
        System.setProperty("warm", value(argument));
      } else if (argument.matches("only=\\w+")) {
        System.setProperty("only", value(argument));
      } else if (argument.startsWith("against=") && Files.isRegularFile(Path.of(value(argument)))) {
        chosen.add(times -> StartUpRace.against(Path.of(value(argument)), times));
      } else if (all.containsKey(argument)) {
        chosen.add(all.get(argument));
      } else {
        refuse(
            argument
                + " is not 1 to 99 rounds, warm=SECONDS, only=PART, against=JAR or one of "
                + all.keySet());
      }
    }
    idleSetting(List.of(args)).ifPresent(Races::refuse);
    System.out.printf(
        "Java %s, %d cores, %d rounds. Each figure is a median, with its range.%n",
        Runtime.version(), Runtime.getRuntime().availableProcessors(), rounds);
    // The servlet race includes it.
    all.remove("flood");
    for (Event event : chosen.isEmpty() ? all.values() : chosen) {
      event.run(rounds);
    }
  }
}
