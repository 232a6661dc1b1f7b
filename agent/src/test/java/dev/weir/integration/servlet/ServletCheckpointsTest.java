package dev.weir.integration.servlet;

import static java.net.http.HttpRequest.BodyPublishers.noBody;
import static java.net.http.HttpRequest.BodyPublishers.ofString;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.weir.http.RequestPath;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServletCheckpointsTest {
  private static final String GBK_FORM = "name=%D5%C5";

  private static TomcatApp app;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    app = new TomcatApp(dir);
  }

  @AfterAll
  static void stop() throws Exception {
    app.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/shop/api/login;jsessionid=1",
        "/shop/api;x/login",
        "/shop/api//login",
        "/shop/api/./login",
        "/shop/api/x/../login",
        "/shop/api/%6cogin",
        "/shop/api/login/",
        "/%73hop;v=1/api/login",
        "//shop/api/login?a=b"
      })
  void everySpellingSharesOneCount(String spelling) throws Exception {
    app.guard("rules: [{uri: /shop/api/login, limit: 1/min}]");
    assertThat(status("/shop/api/login")).isEqualTo(200);
    assertThat(status(spelling)).isEqualTo(429);
  }

  @ParameterizedTest
  @CsvSource({"'', /", "/, /", "/a//b/, /a/b", "/a/./b/../c, /a/c", "/../a, /a", "/.a/b., /.a/b."})
  void normalizesWhatAContainerLeaves(String path, String normal) {
    assertThat(RequestPath.normalize(path)).isEqualTo(normal);
  }

  @ParameterizedTest
  @ValueSource(strings = {"forward", "include", "error", "async", "async-later"})
  void aRequestIsChargedOnce(String dispatch) throws Exception {
    var weir =
        app.guard(
            """
            rules:
              - {uri: /**, limit: 1/min}
              - {name: '*', limit: 1/min, shared: true}
            """);
    assertThat(app.send(app.to("/shop/" + dispatch)).body()).isEqualTo("target");
    assertThat(status("/shop/" + dispatch)).isEqualTo(429);
    assertThat(weir.health.problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"forward, 429", "async, 429", "async-later, 429", "include, 200", "error, 404"})
  void aLaterEndpointIsCheckedByName(String dispatch, int status) throws Exception {
    app.guard("rules: [{name: integration.Target.service, limit: 0/min}]");
    assertThat(status("/shop/" + dispatch)).isEqualTo(status);
  }

  @Test
  void preflightsAreNotCountedButOtherOptionsRequestsAre() throws Exception {
    app.guard("rules: [{uri: /**, limit: 2/min}, {name: '*', limit: 2/min}]");
    var options = app.to("/shop/x").method("OPTIONS", noBody());
    var preflight =
        options
            .copy()
            .header("Origin", "https://app.example.com")
            .header("Access-Control-Request-Method", "POST");
    for (int i = 0; i < 2; i++) {
      assertThat(app.send(preflight).statusCode()).isEqualTo(200);
      assertThat(app.send(form("/shop/x")).statusCode()).isEqualTo(200);
    }
    assertThat(app.send(preflight).statusCode()).isEqualTo(200);
    assertThat(app.send(options).statusCode()).isEqualTo(429);
  }

  @Test
  void theUserThatAFilterSetsHasAQuota() throws Exception {
    app.guard("rules: [{uri: /**, limit: 1/min, by: user}]");
    var alice = app.to("/shop/x").header("X-User", "alice");
    assertThat(app.send(alice).statusCode()).isEqualTo(200);
    assertThat(app.send(app.to("/shop/x").header("X-User", "bob")).statusCode()).isEqualTo(200);
    assertThat(app.send(alice).statusCode()).isEqualTo(429);
  }

  @Test
  void aRejectionKeepsTheFiltersHeadersAndTheConnection() throws Exception {
    app.guard("rules: [{name: integration.Front.service, limit: 0/min}]");
    var rejected = app.send(form("/shop/x"));
    var next = app.send(app.to("/shop/target"));
    assertThat(rejected.statusCode()).isEqualTo(429);
    assertThat(rejected.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
    assertThat(next.body()).isEqualTo("target");
    assertThat(next.headers().firstValue("X-Client-Port"))
        .isPresent()
        .isEqualTo(rejected.headers().firstValue("X-Client-Port"));
  }

  @Test
  void aRejectionIsIntactAfterAFilterTookTheWriter() throws Exception {
    app.guard("rules: [{name: '*', limit: 0/min, message: 慢点 é 😀}]");
    var request = app.to("/shop/x").header("X-Take-Writer", "yes");
    var json = JsonParser.parseString(app.send(request).body()).getAsJsonObject();
    assertThat(json.get("message").getAsString()).isEqualTo("慢点 é 😀");
    assertThat(app.send(request.header("Accept", "text/html")).body())
        .startsWith("<!DOCTYPE html>")
        .contains("&#x6162;&#x70b9; &#xe9; &#x1f600;");
  }

  @Test
  void aQueryKeyLeavesTheBodyToTheApplication() throws Exception {
    app.guard("rules: [{uri: /**, limit: 2/min, by: 'query:x'}]");
    assertThat(app.send(form("/shop/gbk?x=1")).body()).isEqualTo("张");
    assertThat(app.send(form("/shop/raw?x=1")).body()).isEqualTo(GBK_FORM);
    assertThat(status("/shop/x?x=%31")).isEqualTo(429);
    assertThat(status("/shop/x?x=2")).isEqualTo(200);
  }

  @Test
  void aParamKeyAtEntryParsesTheBodyInTheFormCharset() throws Exception {
    app.guard(
        """
        identity: {form-charset: GBK}
        rules: [{uri: /**, limit: 1/min, by: 'param:name', at: entry}]
        """);
    assertThat(app.send(form("/shop/gbk")).body()).isEqualTo("张");
    assertThat(app.send(form("/shop/gbk").POST(ofString("name=%C0%EE"))).body()).isEqualTo("李");
    assertThat(app.send(form("/shop/gbk")).statusCode()).isEqualTo(429);
  }

  private static HttpRequest.Builder form(String path) {
    return app.to(path)
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(ofString(GBK_FORM));
  }

  private static int status(String path) throws Exception {
    return app.send(app.to(path)).statusCode();
  }
}
