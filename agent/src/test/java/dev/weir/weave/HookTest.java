package dev.weir.weave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.base.TestBed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What each answer of a callback does to a method that is really woven. */
class HookTest {
  private static final Hook HOOK =
      Hook.inClass(
          "Test",
          "HookTest$Target",
          "call",
          "(Ljava/lang/String;IILjava/lang/String;)Ljava/lang/String;");

  private final TestBed bed = new TestBed();
  private final Target target = new Target();
  private Weaver weaver;

  /** It stands for a framework's class, whose hooked method is not public. */
  static final class Target {
    String call(String first, int second, int third, String last) {
      if (first.isEmpty()) {
        throw new IllegalArgumentException("own");
      }
      return "ran";
    }
  }

  @BeforeEach
  void install() throws Exception {
    weaver = Weaver.connect(ByteBuddyAgent.install(), bed.health);
    weaver.hook(List.of(HOOK), name -> {});
  }

  @AfterEach
  void stop() {
    weaver.stop();
  }

  @Test
  void theCallbackGetsTheTargetAndTheFirstTwoAndLastArguments() {
    assertThat(target.call("a", 1, 2, "z")).isEqualTo("ran");
    weaver.handle(
        HOOK,
        bed.health.layer("test"),
        (owner, first, second, last) ->
            Optional.of((owner == target) + " " + first + second + last));
    assertThat(target.call("a", 1, 2, "z")).isEqualTo("true a1z");
    assertThat(weaver.wovenByTitle()).containsOnlyKeys("Test");
  }

  @Test
  void anOptionalSkipsTheMethod() {
    assertThat(answering(Hook.SKIP, "")).isNull();
    assertThatThrownBy(() -> answering(Optional.of(new IOException("instead")), "a"))
        .hasMessage("instead");
  }

  @Test
  void aTokenHearsTheEndAndAnOperatorReplacesTheResult() {
    List<Object> heard = new ArrayList<>();
    BiConsumer<Object, Throwable> token =
        (returned, thrown) -> heard.add(thrown == null ? returned : thrown.getMessage());
    assertThat(answering(token, "a")).isEqualTo("ran");
    assertThatThrownBy(() -> answering(token, "")).hasMessage("own");
    assertThat(heard).containsExactly("ran", "own");
    assertThat(answering((UnaryOperator<Object>) returned -> returned + " and wrapped", "a"))
        .isEqualTo("ran and wrapped");
  }

  @Test
  void aCallbackThatThrowsLetsTheMethodRunLoudly() {
    weaver.handle(
        HOOK,
        bed.health.layer("test"),
        (owner, first, second, last) -> {
          throw new OutOfMemoryError("injected");
        });
    assertThat(target.call("a", 1, 2, "z")).isEqualTo("ran");
    assertThat(bed.log()).singleElement().asString().contains("ERROR", "unchecked", "injected");
  }

  private String answering(Object answer, String first) {
    weaver.handle(HOOK, bed.health.layer("test"), (owner, one, two, last) -> answer);
    return target.call(first, 1, 2, "z");
  }
}
