package dev.weir.redis;

import dev.weir.base.TestBed;
import dev.weir.it.harness.Await;
import dev.weir.rule.RedisSettings;
import dev.weir.rule.RedisSettings.Mode;
import dev.weir.store.StoreException;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;

/** A {@link Redis} under test, and its log. */
final class Connected implements AutoCloseable {
  static final Script INCREMENT = new Script("return redis.call('INCR', KEYS[1])");
  static final long AMPLE = Duration.ofSeconds(20).toNanos();

  final TestBed bed = new TestBed();
  final Redis redis;

  Connected(RedisSettings.Builder settings) {
    redis = Redis.open(settings.build(), "calls go through unlimited", bed.health);
    redis.awaitFirstTry();
  }

  static RedisSettings.Builder to(Mode mode, List<String> nodes) {
    return new RedisSettings.Builder().nodes(mode, nodes);
  }

  static RedisSettings.Builder to(String address) {
    return to(Mode.SINGLE, List.of(address));
  }

  /** One argument for a script. The thread that writes it to Redis runs {@code whenWritten}. */
  static List<String> argumentsThat(Runnable whenWritten) {
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        whenWritten.run();
        return "";
      }

      @Override
      public int size() {
        return 1;
      }
    };
  }

  Object increment(String key) {
    return redis.eval(INCREMENT, List.of(key), List.of(), AMPLE);
  }

  void awaitWorking(String key) {
    Await.until(() -> works(key), () -> bed.log().toString());
  }

  void awaitProblem(String words) {
    Await.until(
        () -> bed.health.problems().toString().contains(words),
        () -> bed.health.problems().toString());
  }

  void awaitHealthy() {
    Await.until(() -> !bed.health.degraded(), () -> bed.health.problems().toString());
  }

  @Override
  public void close() {
    redis.close();
  }

  private boolean works(String key) {
    try {
      return increment(key) instanceof Long;
    } catch (StoreException notYet) {
      return false;
    }
  }
}
