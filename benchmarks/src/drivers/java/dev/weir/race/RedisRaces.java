package dev.weir.race;

import static dev.weir.bench.RedisContender.BUCKET4J;
import static dev.weir.bench.RedisContender.BUCKET4J_ASYNC;
import static dev.weir.bench.RedisContender.BUCKET4J_ASYNC_GATHERING;
import static dev.weir.bench.RedisContender.BUCKET4J_BATCHING;
import static dev.weir.bench.RedisContender.REDISSON;
import static dev.weir.bench.RedisContender.WEIR_BUCKET;
import static dev.weir.bench.RedisContender.WEIR_BUCKET_ASYNC;
import static dev.weir.bench.RedisContender.WEIR_FIXED;
import static dev.weir.bench.RedisContender.WEIR_FIXED_ASYNC;

import dev.weir.bench.RedisContender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The races that count in Redis. No key reaches its limit, so every call takes a permit. */
final class RedisRaces {
  /** The compiler shares the cores with the callers, so it is slow to finish. */
  private static final int WARM_UP_SECONDS = 12;

  private static final Duration TURN = Duration.ofSeconds(1);

  /** No window longer than a minute is leased. */
  private static final Load MANY_KEYS = new Load(8_192, 100_000, Duration.ofHours(1));

  private static final Load HOT_KEY = new Load(1, 1_000_000_000, Duration.ofMinutes(1));

  private static final List<Part> PARTS =
      List.of(
          new Part(
              "blocking",
              "Redis, 32 threads over 8,192 keys, with no leases",
              MANY_KEYS,
              List.of(WEIR_FIXED, WEIR_BUCKET),
              List.of(BUCKET4J, REDISSON),
              2),
          new Part(
              "async",
              "Redis, 256 calls in flight on an event loop over 8,192 keys, with no leases",
              MANY_KEYS,
              List.of(WEIR_FIXED_ASYNC, WEIR_BUCKET_ASYNC),
              List.of(BUCKET4J_ASYNC, BUCKET4J_ASYNC_GATHERING),
              3),
          new Part(
              "hot",
              "Redis, 32 threads on one key, with leases",
              HOT_KEY,
              List.of(WEIR_FIXED),
              List.of(BUCKET4J_BATCHING, REDISSON),
              20));

  private RedisRaces() {}

  static void run(int rounds) throws Exception {
    String only = System.getProperty("only", "");
    List<Part> chosen =
        PARTS.stream().filter(part -> only.isEmpty() || only.equals(part.name())).toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          only + " is not one of " + PARTS.stream().map(Part::name).toList());
    }
    for (Part part : chosen) {
      judge(part, race(part, rounds));
    }
  }

  private static Race race(Part part, int rounds) throws Exception {
    Race race = new Race(part.title());
    Load load = part.load();
    List<RedisRunner> runners = new ArrayList<>();
    try {
      for (RedisContender contender : part.contenders()) {
        RedisRunner runner = new RedisRunner(contender, load.keys(), load.limit(), load.window());
        runners.add(runner);
        runner.run(Duration.ofSeconds(Integer.getInteger("warm", WARM_UP_SECONDS)));
        race.enter(contender.title(), () -> runner.run(TURN));
      }
      return race.run(rounds);
    } finally {
      runners.forEach(RedisRunner::close);
    }
  }

  private static void judge(Part part, Race race) {
    for (RedisContender weir : part.weirs()) {
      for (RedisContender peer : part.peers()) {
        double times = rate(race, weir) / rate(race, peer);
        Race.atLeast(part.target(), weir.title() + ", times " + peer.title(), times);
      }
    }
  }

  private static double rate(Race race, RedisContender contender) {
    return race.median(contender.title(), RedisRunner.RATE);
  }

  private record Load(int keys, int limit, Duration window) {}

  /** A race that {@code only=} can choose by its name. */
  private record Part(
      String name,
      String title,
      Load load,
      List<RedisContender> weirs,
      List<RedisContender> peers,
      double target) {
    List<RedisContender> contenders() {
      return Stream.concat(weirs.stream(), peers.stream()).toList();
    }
  }
}
