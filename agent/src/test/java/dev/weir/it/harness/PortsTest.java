package dev.weir.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortsTest {
  /** Where Linux starts to pick ports for outgoing connections. Other systems start higher. */
  private static final int FIRST_EPHEMERAL = 32_768;

  @Test
  void noPortIsGivenTwiceOrToAnotherJvmOrToAnOutgoingConnection() {
    List<Integer> mine = some();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<Integer> theirs =
        Commands.output(
                List.of(java, "-cp", System.getProperty("java.class.path"), Other.class.getName()))
            .lines()
            .map(Integer::valueOf)
            .toList();

    assertThat(Stream.concat(mine.stream(), theirs.stream()))
        .hasSize(300)
        .doesNotHaveDuplicates()
        .allMatch(port -> port < FIRST_EPHEMERAL);
  }

  private static List<Integer> some() {
    return Stream.generate(Ports::free).limit(150).toList();
  }

  static final class Other {
    public static void main(String[] arguments) {
      some().forEach(System.out::println);
    }
  }
}
