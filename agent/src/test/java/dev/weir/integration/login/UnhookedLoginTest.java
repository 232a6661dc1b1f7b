package dev.weir.integration.login;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.integration.servlet.Guarded;
import dev.weir.rule.snapshot.Snapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnhookedLoginTest {
  private static final String URI_RULE = "rules: [{uri: /a, limit: 1/h}]";

  private final TestBed bed = new TestBed();
  private final Set<String> wovenLogins = new HashSet<>();
  private final UnhookedLogin warning =
      new UnhookedLogin(wovenLogins, Set.of("a.Servlet"), bed.health);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoginThatIsNotHookedIsWarnedOf(boolean seenInARequest) {
    assertThat(settledProblems(URI_RULE, false)).isEmpty();

    String rules = seenInARequest ? URI_RULE : "rules: [{uri: /j_security_check, limit: 1/h}]";
    assertThat(settledProblems(rules, seenInARequest))
        .singleElement()
        .asString()
        .contains("form login");

    wovenLogins.add("a.Authenticator");
    assertThat(settledProblems(rules, seenInARequest)).isEmpty();
  }

  private List<String> settledProblems(String rules, boolean appHasLogin) {
    Snapshot snapshot = new Guarded(rules).engine.snapshot();
    for (int i = 0; i <= UnhookedLogin.SETTLE_REVIEWS; i++) {
      warning.review(snapshot, appHasLogin);
    }
    return bed.health.problems();
  }
}
