package dev.weir.race;

import dev.weir.race.server.EventLoopRaces;
import dev.weir.race.server.ServletRace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the races that its arguments name, or all of them. A number among them sets the rounds. */
public final class Races {
  private static final int ROUNDS = 5;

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
        System.err.println(
            argument
                + " is not 1 to 99 rounds, warm=SECONDS, only=PART, against=JAR or one of "
                + all.keySet());
        System.exit(2);
      }
    }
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
