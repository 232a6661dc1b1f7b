package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.rule.Binding;
import dev.weir.rule.Outcome;
import dev.weir.rule.snapshot.Stage;
import dev.weir.store.remote.RemoteStore;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks from an event loop, which is a queue that the test empties. */
class ResumeTest extends EngineFixture {
  private final Queue<Runnable> loop = new ArrayDeque<>();
  private final List<String> decided = new CopyOnWriteArrayList<>();
  private final RemoteStore remote = new RemoteStore(bed);

  @Test
  void anAnswerFromMemoryComesAtOnce() throws Exception {
    rules("method: a.Sms#send, limit: 1/s, concurrency: 5");
    assertThat(send("first").rejected()).isFalse();
    assertThat(send("second").rejected()).isTrue();
    assertThat(loop).isEmpty();
  }

  @Test
  void aRemoteAnswerResumesTheCallOnItsLoopOnce() throws Exception {
    holdTheStore("limit: 1/s");
    assertThat(send("first")).isNull();
    assertThat(send("second")).isNull();
    remote.release();
    remote.release();
    assertThat(decided).isEmpty();
    pass(5_000);
    assertThat(decided).containsExactly("first at 0", "second rejected at 0");
  }

  @Test
  void waitingCallsArePacedInOrderOfArrival() throws Exception {
    rules("method: a.Sms#send, limit: 1/s, wait: 3500ms");
    assertThat(send("a").rejected()).isFalse();
    Stream.of("b", "c", "d", "e").forEach(name -> assertThat(send(name)).isNull());
    assertThat(bed.millis()).as("nothing has blocked").isEqualTo(TestBed.START);
    pass(5_000);
    assertThat(decided)
        .containsExactly("b at 1000", "c at 2000", "d at 3000", "e rejected at 3000");
  }

  @Test
  void aPlaceIsWaitedForInTheSameWay() throws Exception {
    rules("method: a.Sms#send, concurrency: 1, wait: 3s");
    Decision first = send("first");
    assertThat(send("second")).isNull();
    pass(100);
    first.complete(Outcome.method(null, null));
    pass(100);
    assertThat(decided).containsExactly("second at 105");
  }

  @Test
  void aCallThatIsOverStopsWaitingAndTakesNothing() throws Exception {
    rules("method: a.Sms#send, limit: 1/2s, wait: 9s");
    send("first");
    FakeCall cancelled = new FakeCall("/");
    check(cancelled, "cancelled", loop::add);
    send("third");
    cancelled.over = true;
    pass(5_000);
    assertThat(decided).containsExactly("cancelled rejected at 1000", "third at 2000");
    assertThat(engine.totalRejected()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theWakingThreadNeverRunsTheCall(boolean executorRefuses) throws Exception {
    holdTheStore("limit: 1/s");
    CompletableFuture<Thread> ranOn = new CompletableFuture<>();
    Executor executor =
        task -> {
          if (executorRefuses) {
            throw new RejectedExecutionException();
          }
          task.run();
        };
    engine.check(
        new FakeCall("/"),
        Stage.HANDLER,
        bindings(),
        new Resume(executor, decision -> ranOn.complete(Thread.currentThread())));
    remote.release();
    assertThat(ranOn.get(1, TimeUnit.MINUTES)).isNotSameAs(Thread.currentThread());
  }

  @Test
  void anErrorWhileWakingOnlyDelaysTheCall() throws Exception {
    holdTheStore("limit: 1/s");
    AtomicBoolean failed = new AtomicBoolean();
    check(
        new FakeCall("/"),
        "first",
        task -> {
          if (!failed.getAndSet(true)) {
            throw new StackOverflowError();
          }
          loop.add(task);
        });
    remote.release();
    pass(2_000);
    assertThat(decided).containsExactly("first at 1000");
  }

  @Test
  void aCallThatItsExecutorDropsDoesNotBlockItsLineForGood() throws Exception {
    rules("method: a.Sms#send, limit: 1/s, wait: 5s");
    send("first");
    check(new FakeCall("/"), "dropped", task -> {});
    pass(16_000);
    assertThat(send("next").rejected()).isFalse();
  }

  @Test
  void theLagOfALoopCountsAsWaiting() throws Exception {
    rules("method: a.Sms#send, concurrency: 1, wait: 1s");
    send("first");
    send("second");
    for (int turn = 0; turn < 100; turn++) {
      bed.advance(50);
      pass(0);
    }
    assertThat(decided).containsExactly("second rejected at 1000");
  }

  private void holdTheStore(String limit) throws Exception {
    engine = new Engine(remote, bed, bed.health);
    rules("method: a.Sms#send, " + limit);
    remote.hold();
  }

  private void pass(long millis) {
    for (long left = millis; left >= 0; left--) {
      while (!loop.isEmpty()) {
        loop.remove().run();
      }
      bed.advance(Math.min(left, 1));
    }
  }

  private Decision send(String name) {
    return check(new FakeCall("/"), name, loop::add);
  }

  private Decision check(FakeCall call, String name, Executor executor) {
    Consumer<Decision> note =
        decision ->
            decided.add(
                name
                    + (decision.rejected() ? " rejected at " : " at ")
                    + (bed.millis() - TestBed.START));
    return engine.check(call, Stage.HANDLER, bindings(), new Resume(executor, note));
  }

  private List<Binding> bindings() {
    return List.of(engine.snapshot().methodRules().get(0).on("a.Sms.send"));
  }
}
