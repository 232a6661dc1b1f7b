package dev.weir.race.server;

import dev.weir.race.PairedRatio;
import dev.weir.race.Race;
import dev.weir.race.Server;
import java.io.IOException;
import java.util.Map;

/**
 * Two servers under one load. One run varies by more than a limiter costs, so the servers stay up
 * and warm, take many short turns, and are compared turn by turn.
 *
 * @param warmUpSeconds for each server, unless the setting {@code warm} gives another number
 */
record Duel(String title, Load load, int warmUpSeconds, double target) {
  static final String RATE = "requests/s";
  static final String CPU = "us of CPU each";
  static final int TURNS_PER_SECOND = 5;

  private static final String WEIR = "Weir";

  private static final int TURNS_PER_ROUND = 20;

  /**
   * Loads a server for a fifth of a second, which is shorter than most changes in a shared
   * machine's speed.
   */
  interface Load {
    /** The figures of one turn, by their units. Fails if any request does. */
    Map<String, Double> turn(Server server) throws IOException;
  }

  /** Returns Weir's throughput over the rival's. */
  double run(Server weir, String rivalName, Server rival, int rounds) throws Exception {
    for (int i = 0; i < Integer.getInteger("warm", warmUpSeconds) * TURNS_PER_SECOND; i++) {
      load.turn(weir);
      load.turn(rival);
    }
    PairedRatio ratio =
        new Race(title)
            .enter(WEIR, () -> load.turn(weir))
            .enter(rivalName, () -> load.turn(rival))
            .run(rounds * TURNS_PER_ROUND)
            .ratio(WEIR, rivalName, RATE);
    weir.expectNoErrorLogged();
    Race.atLeast(target, "throughput ratio, " + ratio.basis(), ratio.median());
    return ratio.median();
  }
}
