package dev.weir.race.server;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.weir.race.Race;
import dev.weir.race.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Compares servers over several starts. Each JVM compiles the same code a little differently, and
 * keeps that luck for life, so more turns cannot tell it from a limiter's cost. A heat therefore
 * has new JVMs, and gives one ratio for each pair of rivals.
 */
final class Heats {
  /** With much less, the compiler is still at work during the turns, and that counts as well. */
  private static final int WARM_UP_SECONDS = 16;

  private static final int SETTLING_TURNS = 2;
  private static final int TURNS = 14;

  private final List<Race> heats = new ArrayList<>();

  /** One kind of request to one server. A server may have several. */
  record Contender(String name, Server server, Wrk load) {
    Map<String, Double> turn() throws IOException {
      return load.turn(server);
    }
  }

  /** Three at least, as fewer give no interval. */
  static int countFor(int rounds) {
    return rounds + 2;
  }

  /** Runs one heat, on servers that have just started. List rivals next to each other. */
  void run(List<Contender> contenders) throws Exception {
    Map<Server, List<Contender>> byServer =
        contenders.stream().collect(groupingBy(Contender::server, LinkedHashMap::new, toList()));
    warmUp(byServer.values());
    // Only now, so that each JVM has sized itself for the machine and compiled on all of it.
    for (Server server : byServer.keySet()) {
      server.pin();
    }
    for (int i = 0; i < SETTLING_TURNS; i++) {
      for (Contender each : contenders) {
        each.turn();
      }
    }
    Race heat = new Race("Heat " + (heats.size() + 1));
    contenders.forEach(each -> heat.enter(each.name(), each::turn));
    heats.add(heat.runBackAndForth(TURNS));
  }

  /** Prints how many requests a contender serves for each of its rival's, and gives the verdict. */
  void judge(String name, String rival, double target) {
    String verdict = compare(name, rival).verdict(target);
    System.out.printf(Locale.ROOT, "  target: at least %.2f, %s%n", target, verdict);
  }

  /** The same where there is no target. Returns the ratio in the same processor time. */
  MeanRatio compare(String name, String rival) {
    MeanRatio byProcessor = ratio(rival, name, Duel.CPU);
    System.out.printf("%n%s, against: %s (%d heats, 95%% confidence)%n", name, rival, heats.size());
    System.out.println("  requests in the same processor time: " + byProcessor);
    System.out.println("  requests by the clock: " + ratio(name, rival, Duel.RATE));
    return byProcessor;
  }

  /** A median, since the machine's host slows a turn down by half now and then. */
  private MeanRatio ratio(String name, String rival, String unit) {
    return MeanRatio.of(
        heats.stream().map(heat -> heat.ratio(name, rival, unit).median()).toList());
  }

  /** Gives each server the same time, which its contenders share. */
  private static void warmUp(Collection<List<Contender>> servers) throws IOException {
    for (int i = 0; i < Integer.getInteger("warm", WARM_UP_SECONDS) * Duel.TURNS_PER_SECOND; i++) {
      for (List<Contender> sharing : servers) {
        sharing.get(i % sharing.size()).turn();
      }
    }
  }
}
