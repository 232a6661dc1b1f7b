package dev.weir.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.http.Handler;
import dev.weir.http.HttpCheckpoints;
import dev.weir.http.HttpResponse;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.ValueSource;
import dev.weir.store.remote.RemoteStore;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExchangeTest {
  private static final Handler CART = new Handler("test", "shop.Cart", "show", null);
  private static final String BY_EMAIL = "rules: [{uri: /a, by: 'json:email', limit: 1/h}]";
  private static final String EMAIL = "{\"email\":\"a\"}";
  private static final Map<String, String> JSON = Map.of("Content-Length", "" + EMAIL.length());
  private static final ValueSource FIELD = ValueSource.parseKey("json:email");

  private final TestBed bed = new TestBed();
  private final RemoteStore store = new RemoteStore(bed);
  private final Engine engine = new Engine(store, bed, bed.health);
  private final HttpCheckpoints requests = new HttpCheckpoints(engine, bed.health);
  private final Exchanges all = new Exchanges(engine, requests);

  @TempDir Path folder;

  @Test
  void aRequestThatNoRuleMatchesAsksNothingOfItsServer() throws Exception {
    load(BY_EMAIL);
    FakeExchange other = request("POST /b", JSON);

    assertThat(pass(other)).isTrue();
    assertThat(other.executorsGiven + other.userLookups).isZero();
    assertThat(other.arriving).isNull();
    assertThat(other.ending()).isNull();
  }

  @Test
  void aBodyIsWaitedForOnceAndItsRoomGivenBack() throws Exception {
    load(BY_EMAIL);
    for (boolean admitted : new boolean[] {true, false}) {
      FakeExchange post = request("POST /a", JSON);
      assertThat(pass(post)).isNull();
      post.send(EMAIL);
      post.fetched.run();
      post.end(null);

      assertThat(post.heard).containsExactly(admitted);
      assertThat(requests.bodyBudget.used()).isZero();
    }
  }

  @Test
  void headersThatTellEnoughSpareTheBody() throws Exception {
    load(BY_EMAIL);
    FakeExchange empty = request("POST /a", Map.of("Content-Length", "0"));
    FakeExchange socket = request("GET /a", Map.of("Upgrade", "websocket"));
    FakeExchange form = request("POST /a", Map.of("Content-Type", "multipart/form-data"));
    FakeExchange huge = request("POST /a", Map.of("Content-Length", "999999999"));

    for (FakeExchange each : new FakeExchange[] {empty, socket, form, huge}) {
      assertThat(pass(each)).isNotNull();
      assertThat(each.arriving).isNull();
    }
    assertThat(empty.isUnreadable(FIELD)).isFalse();
    assertThat(socket.isUnreadable(FIELD)).isFalse();
    assertThat(form.isUnreadable(FIELD)).isTrue();
    assertThat(huge.response().status()).isEqualTo(413);
    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void anUnreadBodyIsUnreadableOnlyWhereThereIsOne() throws Exception {
    load(BY_EMAIL);
    FakeExchange get = request("GET /b", Map.of());
    FakeExchange post = request("POST /b", JSON);
    pass(get);
    pass(post);

    assertThat(get.isUnreadable(FIELD)).isFalse();
    assertThat(bed.health.problems()).isEmpty();
    assertThat(post.isUnreadable(FIELD)).isTrue();
    assertThat(bed.health.problems()).singleElement().asString().contains("json:");
  }

  @Test
  void aRuleThatComesBetweenTheCheckpointsGetsItsBody() throws Exception {
    load("rules: []");
    FakeExchange post = request("POST /a", JSON);
    FakeExchange past = request("POST /a", JSON);
    post.enter(post.heard::add);
    pass(past);
    load(BY_EMAIL);

    assertThat(post.atHandler(CART, post.heard::add)).isNull();
    post.send(EMAIL);
    assertThat(post.value(FIELD)).isEqualTo("a");
    assertThat(past.isUnreadable(FIELD)).isTrue();
    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void aRuleOnTheDeclaredPathGetsItsBodyAndUser() throws Exception {
    load(BY_EMAIL);
    FakeExchange post = request("POST /a.json", JSON);
    post.enter(post.heard::add);
    post.atHandler(new Handler("test", "shop.Cart", "show", () -> "/a"), post.heard::add);
    post.send(EMAIL);

    assertThat(post.value(FIELD)).isEqualTo("a");
    assertThat(post.userLookups).isOne();
  }

  @Test
  void aClientThatLeavesDuringACheckFreesItsPlace() throws Exception {
    load("rules: [{uri: /a, limit: 9/h, concurrency: 1}]");
    store.hold();
    FakeExchange gone = request("GET /a", Map.of());
    assertThat(gone.enter(gone.heard::add)).isNull();
    gone.breakOff();
    store.release();
    gone.runLoop();

    assertThat(gone.heard).containsExactly(false);
    assertThat(engine.inFlight()).isEmpty();
  }

  @Test
  void aRequestThatHasEndedIsNeitherReadNorCharged() throws Exception {
    load(BY_EMAIL);
    FakeExchange gone = request("POST /a", JSON);
    gone.breakOff();

    assertThat(gone.atHandler(CART, gone.heard::add)).isFalse();
    assertThat(gone.arriving).isNull();
    assertThat(gone.onRequestEnd(outcome -> {})).isFalse();
    assertThat(engine.totalAllowed()).isZero();
  }

  @Test
  void aServerThatFailsLetsTheRequestThroughOnce() throws Exception {
    load(BY_EMAIL);
    FakeExchange post =
        new FakeExchange(all, "POST /a", JSON) {
          @Override
          protected void collectBody(ArrivingBody into, Runnable done) {
            super.collectBody(into, done);
            throw new IllegalStateException("no body");
          }
        };

    assertThat(pass(post)).isTrue();
    post.send(EMAIL);
    assertThat(post.heard).isEmpty();
    assertThat(bed.health.problems()).singleElement().asString().contains("unchecked", "no body");
  }

  @Test
  void theLastPieceOfAnAnswerSettlesTheRulesOnce() throws Exception {
    load("rules: [{uri: /a, limit: 1/h, count-when: {status: 500}, concurrency: 1}]");
    FakeExchange first = request("GET /a", Map.of());
    pass(first);
    first.sendsLastPiece(10);

    assertThat(pass(request("GET /a", Map.of()))).isTrue();
    first.end(new IllegalStateException("after the answer"));
    assertThat(engine.inFlight().values()).containsExactly(1);
  }

  @Test
  void aLargeLastPieceKeepsThePlaceUntilTheEnd() throws Exception {
    load("rules: [{uri: /a, concurrency: 1}]");
    FakeExchange export = request("GET /a", Map.of());
    pass(export);
    export.sendsLastPiece(1_000_000);

    assertThat(engine.inFlight().values()).containsExactly(1);
    export.end(null);
    assertThat(engine.inFlight()).isEmpty();
  }

  @Test
  void theAppCanStillReadItsBodyAfterItsAnswer() throws Exception {
    load("rules: [{uri: /a, by: 'json:email', concurrency: 1}]");
    FakeExchange post = request("POST /a", JSON);
    pass(post);
    post.send(EMAIL);
    post.sendsLastPiece(10);
    all.sweep();

    assertThat(engine.inFlight()).isEmpty();
    assertThat(post.arriving.text(StandardCharsets.UTF_8)).isEqualTo(EMAIL);
  }

  @Test
  void aCostInAnAttributeMayComeAfterTheAnswer() throws Exception {
    load("rules: [{uri: /a, limit: 10/h, cost: {after: 'attribute:used'}}]");
    Map<String, String> attributes = new HashMap<>();
    FakeExchange costly =
        new FakeExchange(all, "GET /a", Map.of()) {
          @Override
          public String value(ValueSource source) {
            return attributes.get(source.name);
          }
        };
    pass(costly);
    costly.sendsLastPiece(10);
    attributes.put("used", "10");
    costly.end(null);

    FakeExchange next = request("GET /a", Map.of());
    assertThat(next.enter(next.heard::add)).isFalse();
  }

  @Test
  void aMethodsCostInAnAttributeDelaysNoRequest() throws Exception {
    load(
        """
        rules:
        - {uri: /a, concurrency: 1}
        - {method: 'com.acme.Llm#ask', limit: 10/h, cost: {after: 'attribute:used'}}
        """);
    FakeExchange page = request("GET /a", Map.of());
    pass(page);
    page.sendsLastPiece(10);

    assertThat(engine.inFlight()).isEmpty();
  }

  @Test
  void aRejectedMethodFreesItsRequestsPlaceBeforeItsClientHears() throws Exception {
    load("rules: [{uri: /a, concurrency: 1}, {uri: /closed, limit: 0/s}]");
    RuntimeException rejection = new IllegalStateException();
    requests.methodRejected(engine.check(request("GET /closed", Map.of()), Stage.ENTRY), rejection);
    List<Integer> placesAtSending = new ArrayList<>();
    FakeExchange outer =
        new FakeExchange(all, "GET /a", Map.of()) {
          @Override
          protected void sendRejection(Decision decision, HttpResponse into) {
            placesAtSending.add(engine.inFlight().size());
          }
        };
    pass(outer);

    assertThat(outer.answers(rejection)).isTrue();
    assertThat(placesAtSending).containsExactly(0);
  }

  private void load(String yaml) throws Exception {
    engine.publish(Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("r.yaml"), yaml))));
  }

  private FakeExchange request(String line, Map<String, String> headers) {
    return new FakeExchange(all, line, headers);
  }

  private static Boolean pass(FakeExchange request) {
    assertThat(request.enter(request.heard::add)).isTrue();
    return request.atHandler(CART, request.heard::add);
  }
}
