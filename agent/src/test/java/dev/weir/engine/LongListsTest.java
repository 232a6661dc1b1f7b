package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A search through any of these lists, for each of the calls here, would take many minutes. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LongListsTest extends EngineFixture {
  private static final int CALLS = 1_000_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rules: [{uri: /a, limit: 0/s, overrides: [{keys: [%s], limit: unlimited}]}]",
        "{rules: [{uri: /a, limit: 0/s}], exempt: {ips: [%s]}}"
      })
  void aCallDoesNotSearchThroughTheNetworks(String file) throws Exception {
    load(
        file.formatted(
            list(150_000, i -> "%d.%d.%d.0/24".formatted(1 + (i >> 16), i >> 8 & 255, i & 255))));
    FakeCall last = new FakeCall("/a").from("3.73.239.7");

    assertThat(passing(new FakeCall("/a").from("3.73.240.7"))).isZero();
    assertThat(
            IntStream.range(0, CALLS).filter(i -> last.again().through(engine).rejected()).count())
        .isZero();
  }

  @Test
  void aRouteMakesQuotasOnlyForTheOverridesThatItMeets() throws Exception {
    load(
        "rules: [{name: shop.*, by: user, limit: 0/s, overrides: [%s]}]"
            .formatted(list(50_000, i -> "{keys: u%d, limit: %<d/min}".formatted(i))));

    for (int route = 0; route < 2_000; route++) {
      assertThat(passing(new FakeCall("/a").to("shop.Page.p" + route).with("user", "u3")))
          .isEqualTo(3);
    }
  }

  private static String list(int size, IntFunction<String> item) {
    return IntStream.range(0, size).mapToObj(item).collect(Collectors.joining(","));
  }
}
