package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.harness.App;
import dev.weir.it.harness.Jdk;
import dev.weir.it.harness.Launch;
import dev.weir.it.harness.MethodCaller;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Method rules on plain classes, outside any request. */
class MethodRulesIT {
  private static final String REJECTED =
      "dev.weir.checkpoint.RateLimitedException: Too many requests, please try again later";
  private static final String RULES =
      """
      rules:
        - {method: [~.Shapes#isStatic, ~.Shapes#isPrivate, ~.Shapes#isFinal], limit: 1/365d}
        - {method: ~.Shapes#overloaded, limit: 2/365d}
        - {method: ~.Shapes#chosen(String), limit: 1/365d}
        - {method: ~.Shapes#recursive, limit: 2/365d}
        - {method: dev.*.Sha*#export*, limit: 1/365d}
        - {method: ~.Stores.Store#*, limit: 3/365d}
        - {method: ~.Stores.Mapper#select, limit: 1/365d}
        - {method: ~.Stores.Base#close, limit: 2/365d}
        - {method: ~.Parcels#send, limit: 1/365d, by: arg:0.owner}
        - {method: ~.Parcels.Parcel#getOwner, limit: 0/s}
        - {method: ~.Parcels#weigh, limit: 1/365d, by: arg:0}
        - {method: ~.Shapes#throwing, limit: 0/s, throw: ~.Shapes.Busy, message: Later}
        - {method: ~.Shapes#number, limit: 1/365d, return: -7}
        - {method: ~.Shapes#flag, limit: 1/365d, return: false}
        - {method: [~.Shapes#text, ~.Shapes#append], limit: 1/365d, return: null}
        - {method: ~.Shapes#paced, limit: 1/300ms, wait: 20s}
        - {method: ~.Shapes#fragile, concurrency: 1}
        - {method: ~.Legacy#length, limit: 1/365d, by: arg:0, return: 0}
        - method: ~.Shapes#login
          limit: 2/365d
          by: arg:0
          count-when: {returns: false}
          reset-when: {returns: true}
        - {id: wrong-type, method: ~.Shapes#misfit, limit: 0/s, return: busy}
        - {id: no-class, method: ~.Shapes#throwingNothing, limit: 0/s, throw: com.acme.Absent}
        - {id: typo, method: ~.Parcels#snd, limit: 0/s}
        - {id: wild-typo, method: ~.Leg*#lenght, limit: 0/s}
        - {id: jdk, method: java.lang.String#length, limit: 0/s}
        - {id: jdk-wild, method: java.util.concurrent.*Map#get, limit: 0/s}
        - {id: jdk-abstract, method: java.util.TimerTask#run, limit: 0/s}
        - {id: own, method: dev.weir.engine.Engine#check, limit: 0/s}
      """
          .replace("~", MethodCaller.PACKAGE);

  private static App app;

  @BeforeAll
  static void start() throws IOException {
    app = launch(Jdk.JDK8).rules(RULES).start();
  }

  @AfterAll
  static void stop() {
    app.close();
    assertThat(app.log().lines("ERROR")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"isStatic", "callsPrivate", "isFinal", "exportCsv", "exportPdf"})
  void eachKindOfMethodHasItsOwnQuota(String method) throws IOException {
    assertThat(repeat(2, "Shapes/" + method)).containsExactly("ok", REJECTED);
  }

  @Test
  void overloadsShareAQuotaAndCountOnceWhenNested() throws IOException {
    assertThat(call("Shapes/overloaded", "Shapes/overloaded/a", "Shapes/overloaded"))
        .containsExactly("ok", "ok", REJECTED);
  }

  @Test
  void aSignatureTakesOneOverload() throws IOException {
    assertThat(call("Shapes/chosen/a", "Shapes/chosen/a", "Shapes/chosen"))
        .containsExactly("ok", REJECTED, "ok");
  }

  @Test
  void recursionCountsOnce() throws IOException {
    assertThat(repeat(3, "Shapes/recursive/abcde")).containsExactly("ok", "ok", REJECTED);
  }

  @Test
  void anInterfaceHasOneCountThroughProxyBridgeAndImplementation() throws IOException {
    assertThat(call("Stores/proxied", "Stores/bridged", "Stores/direct")).containsOnly("ok");
    assertThat(call("Stores/proxied", "Stores/bridged", "Stores/direct")).containsOnly(REJECTED);
    assertThat(repeat(4, "Stores/unrelated")).containsOnly("ok");
  }

  @Test
  void anInterfaceThatOnlyAProxyImplementsIsLimited() throws IOException {
    assertThat(repeat(2, "Stores/mapped")).containsExactly("ok", REJECTED);
    assertThat(app.log().lines("WARN", "Mapper#select", "matches no")).isEmpty();
  }

  @Test
  void aSuperclassStandsForItsOverrides() throws IOException {
    assertThat(repeat(3, "Stores/subclassed")).containsExactly("ok", "ok", REJECTED);
  }

  @Test
  void anArgumentIsReadThroughItsGetterEvenIfThatIsLimited() throws IOException {
    assertThat(call("Parcels/sendTo/ann", "Parcels/sendTo/bob", "Parcels/sendTo/ann"))
        .containsExactly("ok", "ok", REJECTED);
  }

  @Test
  void aGetterThatThrowsIsAMissingKey() throws IOException {
    assertThat(call("Parcels/sendTo/broken1", "Parcels/sendTo/broken2"))
        .containsExactly("ok", REJECTED);
  }

  @Test
  void anArgumentWithNoTextOfItsOwnIsAMissingKey() throws IOException {
    assertThat(repeat(2, "Parcels/weighFor/ann")).containsExactly("ok", REJECTED);
  }

  @Test
  void throwsTheApplicationsException() throws IOException {
    assertThat(call("Shapes/throwing"))
        .containsExactly(MethodCaller.PACKAGE + ".Shapes$Busy: Later");
  }

  @Test
  void returnsTheLiteralInTheMethodsType() throws IOException {
    assertThat(repeat(2, "Shapes/number")).containsExactly("1", "-7");
    assertThat(repeat(2, "Shapes/flag")).containsExactly("true", "false");
    assertThat(repeat(2, "Shapes/text")).containsExactly("ok", "null");
    assertThat(repeat(2, "Shapes/appended")).containsExactly("start end", "start");
  }

  @Test
  void waitsForAPermitInsteadOfRejecting() throws IOException {
    assertThat(repeat(3, "Shapes/paced")).containsOnly("ok");
  }

  @Test
  void anErrorFreesThePlaceInFlight() throws IOException {
    assertThat(call("Shapes/fragile/fail", "Shapes/fragile/work", "Shapes/fragile/work"))
        .containsExactly("java.lang.AssertionError: failed", "ok", "ok");
  }

  @Test
  void countsAndResetsByWhatIsReturned() throws IOException {
    String right = "Shapes/login/ann/right";
    String wrong = "Shapes/login/ann/wrong";
    assertThat(call(right, right, wrong, right, wrong, wrong, right))
        .containsExactly("true", "true", "false", "true", "false", "false", REJECTED);
  }

  @Test
  void aJava14ClassFileVerifies() throws IOException {
    assertThat(call("Legacy/length/abc", "Legacy/length/abc", "Legacy/length/ab"))
        .containsExactly("3", "0", "2");
  }

  @Test
  void aRejectionThatDoesNotFitIsNamedAndTheMethodRuns() throws IOException {
    assertThat(call("Shapes/misfit", "Shapes/throwingNothing")).containsExactly("1", "ok");
    app.log().await("WARN", "rule wrong-type", "return: busy does not fit its type, int");
    app.log().await("WARN", "rule no-class", "throw: com.acme.Absent");
  }

  @Test
  void aRuleThatMatchesNothingListsTheClassesMethods() throws IOException {
    call("Parcels/sendTo/someone", "Legacy/length/something");
    app.log().await("WARN", "rule typo", "sendTo(java.lang.String)");
    app.log().await("WARN", "rule wild-typo", "length(java.lang.String)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdk", "jdk-wild", "own"})
  void refusesTheClassesThatWeirRunsOn(String id) {
    assertThat(app.log().lines("WARN", "rule " + id + ":", "never changes")).hasSize(1);
  }

  @Test
  void aMethodThatTheJdkImplementsIsNamedWithNoCall() throws IOException {
    String rules = "rules: [{method: java.net.http.HttpClient#send, limit: 1/s}]";
    try (App running = launch(Jdk.JDK17).rules(rules).start()) {
      running.log().await("WARN", "HttpClient#send", "only the application's own implementations");
    }
  }

  @Test
  void anAbstractMethodOfTheJdkIsNotRefused() {
    assertThat(app.log().lines("jdk-abstract")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"JDK8", "JDK25"})
  void aReloadWeavesLoadedClassesChangesTheKeyAndLiftsTheRule(Jdk jdk) throws IOException {
    String rule =
        "rules: [{method: [~.Shapes#hotAdded, ~.Stores.Mapper#select, ~.Legacy#length], %s}]"
            .replace("~", MethodCaller.PACKAGE);
    String[] calls = {"Shapes/hotAdded/a", "Stores/mapped", "Legacy/length/a"};
    try (App running = launch(jdk).rules("rules: []").start()) {
      assertThat(MethodCaller.call(running, calls)).containsExactly("ok", "ok", "1");
      running.reload(rule.formatted("limit: 0/s"));
      assertThat(MethodCaller.call(running, calls)).containsOnly(REJECTED);
      running.reload(rule.formatted("limit: 1/365d, by: arg:0"));
      assertThat(MethodCaller.call(running, calls[0], "Shapes/hotAdded/b", calls[0]))
          .containsExactly("ok", "ok", REJECTED);
      assertPlainRulesAreExactThroughReloads(running);
      running.reload("rules: []");
      assertThat(MethodCaller.call(running, calls)).containsExactly("ok", "ok", "1");
    }
  }

  /** Under one plain rule, a method's calls take a shortcut once the first has been admitted. */
  private static void assertPlainRulesAreExactThroughReloads(App running) throws IOException {
    String rules =
        """
        rules:
          - {method: ~.Shapes#hotAdded, limit: LIMIT/365d, by: arg:0}
          - {method: ~.Shapes#text, limit: LIMIT/365d}
        """
            .replace("~", MethodCaller.PACKAGE);
    List<String> calls = List.of("Shapes/hotAdded/c", "Shapes/text");
    running.reload(rules.replace("LIMIT", "99"));
    for (String call : calls) {
      assertThat(repeat(running, 10, call)).containsOnly("ok");
    }
    running.reload(rules.replace("LIMIT", "13"));
    for (String call : calls) {
      assertThat(repeat(running, 5, call)).containsExactly("ok", "ok", "ok", REJECTED, REJECTED);
    }
  }

  private static Launch launch(Jdk jdk) throws IOException {
    return new Launch(new MethodCaller(jdk, List.of()));
  }

  private static List<String> call(String... calls) throws IOException {
    return MethodCaller.call(app, calls);
  }

  private static List<String> repeat(int times, String call) throws IOException {
    return repeat(app, times, call);
  }

  private static List<String> repeat(App running, int times, String call) throws IOException {
    return MethodCaller.call(running, Collections.nCopies(times, call).toArray(String[]::new));
  }
}
