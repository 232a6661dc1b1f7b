package dev.weir.integration.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import dev.weir.config.RulesFile;
import dev.weir.integration.Core;
import dev.weir.integration.MissingHooks;
import dev.weir.rule.RuleSpec;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.weave.Weaver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.servlet.ServletRequest;
import javax.servlet.http.HttpServlet;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletResponse;

class MissingHooksTest {
  private static final String URI_RULE = "rules: [{uri: /a, limit: 1/h}]";

  private final TestBed bed = new TestBed();
  private final ServletIntegration servlets = new ServletIntegration();
  private final MissingHooks missing = new MissingHooks(List.of(servlets), bed.health, bed);
  private Weaver weaver;
  @TempDir Path folder;

  @BeforeEach
  void start() throws Exception {
    weaver = Weaver.connect(ByteBuddyAgent.install(), bed.health);
    weaver.hook(servlets.hooks(), name -> {});
    weaver.woven("Filters").clear();
    weaver.woven("Servlets").clear();
    servlets.start(
        new Core(new Guarded("rules: []").engine, weaver, bed.health, List.of(servlets)) {
          @Override
          public void everySecond(String layer, Runnable job) {}

          @Override
          public void onRulesChange(Runnable job) {}

          @Override
          public void publishAnnotated(List<RuleSpec> rules) {}
        });
  }

  @AfterEach
  void stop() {
    weaver.stop();
  }

  @ParameterizedTest
  @ValueSource(strings = {URI_RULE, "default: {limit: 1/h}", "rules: [{name: a.*, limit: 1/h}]"})
  void warnsAMinuteAfterTheStartUntilAServletLoads(String rules) throws Exception {
    bed.advance(59_999);
    assertThat(problems(rules)).isEmpty();

    bed.advance(1);
    assertThat(problems(rules)).singleElement().asString().contains("no servlet or filter");

    see("jakarta.servlet.Servlet");
    weaver.woven("Servlets").add("a.Servlet");
    assertThat(problems(rules)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void besideAnotherServerOnlyAContainerOrARequestNarrowsIt(boolean byRequest) throws Exception {
    seeForAWhile("io.vertx.core.http.impl.HttpServerImpl");
    see("jakarta.servlet.Servlet");
    weaver.woven("Filters").add("a.Filter");
    assertThat(problems(URI_RULE)).singleElement().asString().contains("through Vert.x");

    if (byRequest) {
      new HttpServlet() {}.service(
          (ServletRequest) Guarded.request("GET", "/"), new MockHttpServletResponse());
    } else {
      see("org.apache.catalina.core.StandardContext");
    }

    assertThat(problems(URI_RULE)).singleElement().asString().contains("is answered by Vert.x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rules: [{method: a.B#c, limit: 1/h}]",
        "rules: [{uri: /a, limit: 1/h, mode: off}]",
        "enabled: false\n" + URI_RULE
      })
  void theWarningGoesWithTheRules(String rules) throws Exception {
    seeForAWhile("com.acme.shaded.com.linecorp.armeria.server.HttpServerHandler");
    assertThat(problems(URI_RULE)).singleElement().asString().contains("through Armeria");

    assertThat(problems(rules)).isEmpty();
  }

  private void seeForAWhile(String name) throws Exception {
    see(name);
    assertThat(problems(URI_RULE)).isEmpty();
    bed.advance(3_000);
  }

  private void see(String name) {
    missing.classLoaded(name);
    servlets.classLoaded(name);
  }

  private List<String> problems(String rules) throws Exception {
    missing.review(Snapshot.of(RulesFile.load(Files.writeString(folder.resolve("r.yaml"), rules))));
    return bed.health.problems();
  }
}
