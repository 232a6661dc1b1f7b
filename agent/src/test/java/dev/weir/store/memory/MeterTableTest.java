package dev.weir.store.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.limit.Algorithm;
import dev.weir.limit.Counter;
import dev.weir.limit.Meter;
import dev.weir.limit.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class MeterTableTest {
  private final MeterTable table =
      new MeterTable(new Counter("rule", "", "ip", Algorithm.FIXED_WINDOW, new Window(1_000)));

  @Test
  void behavesAsAMap() {
    churn(number -> "10.0." + number / 256 + "." + number % 256);
  }

  @Test
  void behavesAsAMapWhenAllKeysHaveOneHash() {
    churn(number -> Integer.toBinaryString(number | 1 << 11).replace("0", "Aa").replace("1", "BB"));
  }

  private void churn(IntFunction<String> keys) {
    Map<String, Meter> model = new HashMap<>();
    Random random = new Random(3);
    for (int step = 0; step < 60_000; step++) {
      boolean filling = step / 10_000 % 2 == 0;
      String key = keys.apply(random.nextInt(1 << 11));
      assertThat(table.get(key)).isSameAs(model.get(key));
      if (random.nextInt(20) == 0 != filling) {
        Meter meter = Algorithm.FIXED_WINDOW.newMeter();
        assertThat(table.add(key, meter)).isSameAs(model.putIfAbsent(key, meter));
      } else if (model.containsKey(key)) {
        table.remove(model.remove(key));
        table.shrink();
      }
    }
    List<Meter> all = new ArrayList<>();
    table.forEach(all::add);
    assertThat(all).hasSize(table.size()).containsExactlyInAnyOrderElementsOf(model.values());
  }
}
