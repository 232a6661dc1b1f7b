package dev.weir.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NetworksTest {
  private final Random random = new Random(11);

  @Test
  void findsTheGroupThatTryingEachNetworkInTurnFinds() {
    int held = 0;
    for (int round = 0; round < 200; round++) {
      List<List<Network>> groups =
          Stream.generate(() -> Stream.generate(this::network).limit(random.nextInt(6)).toList())
              .limit(4)
              .toList();
      Networks networks = new Networks(groups);
      for (int i = 0; i < 50; i++) {
        IpAddress address = IpAddress.parse(address());
        int expected =
            IntStream.rangeClosed(1, groups.size())
                .filter(group -> groups.get(group - 1).stream().anyMatch(n -> holds(n, address)))
                .findFirst()
                .orElse(0);
        assertThat(networks.firstGroupWith(address))
            .as("%s in %s", address, groups)
            .isEqualTo(expected);
        held += Math.min(1, expected);
      }
    }
    assertThat(held).isBetween(2_000, 8_000);
  }

  private Network network() {
    String address = address();
    return Network.parse(address + "/" + random.nextInt(address.contains(":") ? 129 : 33));
  }

  /** Each part has one of few values, so that networks overlap. */
  private String address() {
    Supplier<Integer> part = () -> 85 * random.nextInt(3);
    Object[] parts = Stream.generate(part).limit(4).toArray();
    return List.of("%d.%d.%d.%d", "%d:%d::%d:%d", "::ffff:%d.%d.%d.%d")
        .get(random.nextInt(3))
        .formatted(parts);
  }

  private static boolean holds(Network network, IpAddress address) {
    return network.base.isV4() == address.isV4()
        && network.base.sharesPrefix(address.high, address.low, network.bits);
  }
}
