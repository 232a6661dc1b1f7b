package dev.weir.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.integration.login.UnhookedLogin;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.weave.WovenClasses;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MissingHooksTest {
  private static final String URI_RULE = "rules: [{uri: /a, limit: 1/h}]";

  private final TestBed bed = new TestBed();
  private final WovenClasses woven = new WovenClasses();
  private final MissingHooks missing = new MissingHooks(woven, bed.health, bed);
  private boolean containerSignsIn;
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {URI_RULE, "default: {limit: 1/h}", "rules: [{name: a.*, limit: 1/h}]"})
  void warnsAMinuteAfterTheStartUntilAServletLoads(String rules) throws Exception {
    bed.advance(59_999);
    assertThat(problems(rules)).isEmpty();

    bed.advance(1);
    assertThat(problems(rules)).singleElement().asString().contains("no servlet or filter");

    missing.see("jakarta/servlet/Servlet");
    woven.add(WovenClasses.Kind.SERVLETS, "a.Servlet");
    assertThat(problems(rules)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void besideAnotherServerOnlyAContainerOrARequestEndsIt(boolean byRequest) throws Exception {
    missing.see("io/vertx/core/http/impl/HttpServerImpl");
    missing.see("jakarta/servlet/Servlet");
    woven.add(WovenClasses.Kind.FILTERS, "a.Filter");
    assertThat(problems(URI_RULE)).singleElement().asString().contains("through Vert.x");

    if (byRequest) {
      missing.requestSeen();
    } else {
      missing.see("org/apache/catalina/core/StandardContext");
    }

    assertThat(problems(URI_RULE)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rules: [{method: a.B#c, limit: 1/h}]",
        "rules: [{uri: /a, limit: 1/h, mode: off}]",
        "enabled: false\n" + URI_RULE
      })
  void theWarningGoesWithTheRules(String rules) throws Exception {
    missing.see("com/acme/shaded/io/grpc/internal/ServerImpl");
    assertThat(problems(URI_RULE)).singleElement().asString().contains("through gRPC");

    assertThat(problems(rules)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoginThatIsNotHookedIsWarnedOf(boolean seenInARequest) throws Exception {
    missing.requestSeen();
    woven.add(WovenClasses.Kind.SERVLETS, "a.Servlet");
    assertThat(settledProblems(URI_RULE)).isEmpty();

    containerSignsIn = seenInARequest;
    String rules = seenInARequest ? URI_RULE : "rules: [{uri: /j_security_check, limit: 1/h}]";
    assertThat(settledProblems(rules)).singleElement().asString().contains("form login");

    woven.add(WovenClasses.Kind.LOGINS, "a.Authenticator");
    assertThat(problems(rules)).isEmpty();
  }

  private List<String> settledProblems(String rules) throws Exception {
    for (int i = 0; i < UnhookedLogin.SETTLE_REVIEWS; i++) {
      problems(rules);
    }
    return problems(rules);
  }

  private List<String> problems(String rules) throws Exception {
    missing.review(
        Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("r.yaml"), rules))),
        containerSignsIn);
    return bed.health.problems();
  }
}
