package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.weir.integration.servlet.Guarded;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.web.MockHttpServletResponse;

class RejectionTest {
  private static final String AWKWARD = "慢点 \"<b>\" & {{rule}} $1 \\";
  private static final String BLOCK =
      "rules: [{uri: /x, limit: 0/min, message: '" + AWKWARD + "'}]\n";
  private static final String APP = "https://app.example.com";

  @Test
  void countsDownAndThenRejects() {
    var app = new Guarded("rules: [{uri: /x, limit: 1/min}]");
    var admitted = app.get(request -> {});
    assertThat(admitted.getHeader("X-RateLimit-Limit")).isEqualTo("1");
    assertThat(admitted.getHeader("X-RateLimit-Remaining")).isEqualTo("0");
    assertThat(admitted.getHeader("X-RateLimit-Reset")).isEqualTo("" + Guarded.RESET_SECONDS);
    assertThat(admitted.getHeader("Retry-After")).isNull();

    var rejected = app.get(request -> {});
    assertThat(rejected.getStatus()).isEqualTo(429);
    assertThat(rejected.getHeader("Retry-After")).isEqualTo("45");
    assertThat(rejected.getHeader("Cache-Control")).isEqualTo("no-store");
    assertThat(rejected.getHeader("X-RateLimit-Remaining")).isEqualTo("0");
    assertThat(rejected.getContentType()).isEqualTo("application/json;charset=UTF-8");
    assertThat(body(rejected))
        .isEqualTo("{\"code\":20005,\"message\":\"Too many requests, please try again later\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8 | text/html
          TEXT/HTML                                                       | text/html
          text/*, application/json; q=.2                                  | text/html
          */*                                                             | application/json
          application/json, text/plain, */*                               | application/json
          text/javascript, text/html, */*                                 | application/json
          text/html;q=0.5, application/json                               | application/json
          text/html;q=0                                                   | application/json
          ;;,=,                                                           | application/json
          """)
  void answersInTheFormatThatTheClientPrefers(String accept, String type) {
    assertThat(new Guarded(BLOCK).get(r -> r.addHeader("Accept", accept)).getContentType())
        .startsWith(type);
  }

  @Test
  void eachRejectionOfARuleHasItsOwnFigures() {
    var app =
        new Guarded(
            """
            response: {content-type: text/plain, body: '{{limit}} for {{rule}}, {{limit}}'}
            rules: [{uri: /x, limit: 0/min, by: 'header:Key', overrides: [{keys: [paid], limit: 1/min}]}]
            """);
    app.get(request -> request.addHeader("Key", "paid"));
    assertThat(body(app.get(request -> request.addHeader("Key", "free")))).isEqualTo("0 for /x, 0");
    assertThat(body(app.get(request -> request.addHeader("Key", "paid")))).isEqualTo("1 for /x, 1");
  }

  @Test
  void aReloadChangesTheBodyOfTheSameRule() {
    String rules =
        "response: {body: '%s {{message}}'}\nrules: [{uri: /x, limit: 0/min, message: %s}]";
    var app = new Guarded(rules.formatted("Please", "wait"));
    assertThat(body(app.get(request -> {}))).isEqualTo("Please wait");
    app.load(rules.formatted("Please", "stop"));
    assertThat(body(app.get(request -> {}))).isEqualTo("Please stop");
    app.load(rules.formatted("Do", "stop"));
    assertThat(body(app.get(request -> {}))).isEqualTo("Do stop");
  }

  @Test
  void theMessageStaysTextInJsonAndInHtml() {
    var app = new Guarded(BLOCK);
    var json = JsonParser.parseString(body(app.get(request -> {}))).getAsJsonObject();
    assertThat(json.get("message").getAsString()).isEqualTo(AWKWARD);
    assertThat(body(app.get(request -> request.addHeader("Accept", "text/html"))))
        .contains("<p>慢点 &quot;&lt;b&gt;&quot; &amp; {{rule}} $1 \\</p>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          application/problem+json | 慢点 \\"<b>\\" & {{rule}} $1 \\\\
          text/javascript          | 慢点 \\"\\u003cb>\\" & {{rule}} $1 \\\\
          application/xml          | 慢点 &quot;&lt;b&gt;&quot; &amp; {{rule}} $1 \\
          text/plain               | 慢点 "<b>" & {{rule}} $1 \\
          """)
  void aCustomBodyIsEscapedForItsType(String type, String message) {
    var app =
        new Guarded(
            BLOCK
                + """
                response:
                  status: 200
                  content-type: %s
                  body: '["{{message}}", {{limit}}, {{retry-after}}, "{{rule}}"]'
                  headers: {X-Error: throttled}
                  rate-headers: none
                """
                    .formatted(type));
    var response = app.get(request -> request.addHeader("Accept", "text/html"));
    assertThat(response.getStatus()).isEqualTo(200);
    assertThat(response.getHeader("X-Error")).isEqualTo("throttled");
    assertThat(response.getHeaderNames()).noneMatch(name -> name.startsWith("X-RateLimit"));
    assertThat(body(response))
        .isEqualTo("[\"%s\", 0, %s, \"/x\"]", message, response.getHeader("Retry-After"));
  }

  @Test
  void aCharsetInTheContentTypeIsUsed() throws Exception {
    var app =
        new Guarded(BLOCK + "response: {content-type: 'text/plain; charset=GBK', body: '慢点'}");
    assertThat(app.get(request -> {}).getContentAsByteArray()).isEqualTo("慢点".getBytes("GBK"));
  }

  @Test
  void onlyAListedOriginMayReadTheRejection() {
    var app = new Guarded(BLOCK + "response: {cors-origins: ['" + APP + "']}");
    var listed = app.get(request -> request.addHeader("Origin", APP));
    assertThat(listed.getHeader("Access-Control-Allow-Origin")).isEqualTo(APP);
    assertThat(listed.getHeader("Access-Control-Allow-Credentials")).isEqualTo("true");
    assertThat(listed.getHeader("Access-Control-Expose-Headers")).contains("Retry-After");
    assertThat(listed.getHeader("Vary")).isEqualTo("Origin");
    assertThat(app.get(request -> request.addHeader("Origin", APP + ".test")).getHeaderNames())
        .noneMatch(name -> name.startsWith("Access-Control"));
  }

  private static String body(MockHttpServletResponse response) {
    return new String(response.getContentAsByteArray(), UTF_8);
  }
}
