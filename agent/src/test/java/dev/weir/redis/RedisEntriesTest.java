package dev.weir.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.weir.config.dynamic.DynamicEntries;
import dev.weir.it.harness.RedisServer;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisEntriesTest {
  private static final String HASH = "rl:shop:config";

  @AutoClose private final RedisServer server = RedisServer.start();
  @AutoClose private final Connected connected = new Connected(Connected.to(server.address()));
  private final RedisEntries entries =
      new RedisEntries(connected.redis, "rl:", "shop", connected.bed.health.log);

  @Test
  void theSwitchesAreWrittenOnceAndOnlyWhereAbsent() throws IOException {
    server.cli("HSET", HASH, "enabled", "no");
    assertThat(entries.read()).isEqualTo(Map.of("enabled", "no", "log.enabled", "true"));
    server.cli("DEL", HASH);
    assertThat(entries.read()).isEmpty();
    assertThat(server.cli("DBSIZE")).isEqualTo("0");
  }

  @Test
  void losingEveryRuleAtOnceIsAWarning() throws IOException {
    server.cli("HSET", HASH, "rule.a", "off");
    entries.read();
    server.cli("FLUSHALL");
    assertThat(entries.read()).isEmpty();
    assertThat(connected.bed.log()).anyMatch(line -> line.contains("WARN " + HASH + " is gone"));
  }

  @Test
  void anUnchangedHashIsNotSentAgain() throws IOException {
    assertThat(entries.read()).isSameAs(entries.read());
  }

  @Test
  void aRedisThatRefusesWritesIsStillRead() throws IOException {
    server.cli("HSET", HASH, "rule.a", "off");
    server.cli("CONFIG", "SET", "maxmemory", "1");
    assertThat(entries.read()).containsOnlyKeys("rule.a");
    assertThat(connected.bed.log()).anyMatch(line -> line.contains("cannot write the switches"));
  }

  @Test
  void aWriteNeedsTheExpectedValue() throws IOException {
    assertThat(entries.write("a", "1", "")).isFalse();
    assertThat(entries.write("a", "搜索", null)).isTrue();
    assertThat(entries.write("a", "2", "1")).isFalse();
    assertThat(entries.write("a", null, "1")).isFalse();
    assertThat(entries.write("a", "", "搜索")).isTrue();
    assertThat(entries.read()).containsEntry("a", "");
    assertThat(entries.write("a", null, "")).isTrue();
    assertThat(entries.read()).doesNotContainKey("a");
  }

  @Test
  void onlyOneOfTwoAddsAField() throws IOException {
    assertThat(entries.write("a", "1", DynamicEntries.ABSENT)).isTrue();
    assertThat(entries.write("a", "2", DynamicEntries.ABSENT)).isFalse();
    assertThat(entries.read()).containsEntry("a", "1");
  }

  @Test
  void aHugeValueIsCutAndCanStillBeDeleted() throws IOException {
    server.cli("EVAL", "redis.call('HSET', KEYS[1], 'a', string.rep('x', 4e6))", "1", HASH);
    String cut = entries.read().get("a");
    assertThat(cut).hasSize(DynamicEntries.MOST_VALUE_BYTES + 1);
    assertThat(entries.write("a", null, cut)).isTrue();
  }

  @Test
  void aHashPastItsLimitsIsRefused() throws IOException {
    String fill =
        "for i = 1, ARGV[1] do redis.call('HSET', KEYS[1], i, string.rep('x', ARGV[2])) end";
    server.cli("EVAL", fill, "1", HASH, "10000", "1");
    assertThat(entries.read()).hasSize(10_002);
    server.cli("EVAL", fill, "1", HASH, "100", "60000");
    assertThatIOException().isThrownBy(entries::read).withMessageContaining("3 MB");
    server.cli("EVAL", fill, "1", HASH, "10001", "1");
    assertThatIOException().isThrownBy(entries::read).withMessageContaining("10,000");
  }

  @Test
  void aKeyOfAnotherTypeIsReportedAndLeftAlone() {
    server.cli("SET", HASH, "text");
    assertThatIOException().isThrownBy(entries::read).withMessageContaining("not a hash");
    assertThatIOException().isThrownBy(() -> entries.write("a", "1", null));
    assertThat(server.cli("GET", HASH)).isEqualTo("text");
  }

  @Test
  void checkingForWritesFailsAsAWriteWouldAndChangesNothing() throws IOException {
    entries.checkWritable();
    assertThat(server.cli("DBSIZE")).isEqualTo("0");
    server.cli("HSET", HASH, "enabled", "false");
    entries.checkWritable();
    assertThat(server.cli("HGET", HASH, "enabled")).isEqualTo("false");

    server.cli("CONFIG", "SET", "maxmemory", "1");
    assertThatIOException().isThrownBy(entries::checkWritable);
  }
}
