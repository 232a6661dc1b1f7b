package dev.weir.integration.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.http.RequestValues;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import java.util.Map;
import java.util.function.Consumer;
import javax.servlet.http.Cookie;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpSession;

class RequestValuesTest {
  private static final String HOLDER = "dev.weir.integration.servlet.RequestValuesTest$Holder";

  record User(int id) {}

  static final class Holder {
    static final ThreadLocal<User> LOCAL = ThreadLocal.withInitial(() -> new User(4));

    static User current() {
      return new User(3);
    }
  }

  private static MockHttpServletRequest fullRequest() {
    var request = new MockHttpServletRequest();
    request.addHeader("X-Key", "h");
    request.addHeader("X-Empty", "");
    request.setCookies(new Cookie("other", "o"), new Cookie("sid", "c"));
    request.setQueryString("bad=%zz&bad=ok&flag&%71=a+b%26%E5%BC%A0&q=second");
    request.setParameter("name", "p");
    request.setAttribute("tenant", Map.of("owner", new User(1)));
    request.setAttribute("com.acme.USER", new User(5));
    request.setSession(new MockHttpSession(null, "s"));
    request.getSession().setAttribute("loginUser", new User(2));
    request.setUserPrincipal(() -> "alice");
    return request;
  }

  @ParameterizedTest
  @CsvSource({
    "header:x-key, h",
    "header:X-Empty,",
    "header:X-Absent,",
    "cookie:sid, c",
    "cookie:SID,",
    "query:q, a b&张",
    "query:bad, ok",
    "query:flag,",
    "query:name,",
    "param:name, p",
    "attribute:tenant.owner.id, 1",
    "attribute:tenant.nobody.id,",
    "attribute:com.acme.USER.id, 5",
    "session, s"
  })
  void readsKeyParts(String part, String value) {
    assertThat(
            RequestValues.of(
                new RequestView(fullRequest()), ValueSource.parseKey(part), Identity.DEFAULT))
        .isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource({
    "principal, alice",
    "session:loginUser.id, 2",
    "session:nobody.id,",
    "static:" + HOLDER + "#current.id, 3",
    "static:" + HOLDER + "#LOCAL.get.id, 4",
    "static:com.acme.Absent#current,",
    "header:X-Key, h",
    "cookie:sid, c",
    "attribute:tenant.owner.id, 1"
  })
  void readsUsers(String source, String user) {
    assertThat(
            RequestValues.of(
                new RequestView(fullRequest()), ValueSource.parseUser(source), Identity.DEFAULT))
        .isEqualTo(user);
  }

  @Test
  void neverCreatesASession() {
    var request = new MockHttpServletRequest();
    assertThat(
            RequestValues.of(
                new RequestView(request), ValueSource.parseKey("session"), Identity.DEFAULT))
        .isNull();
    assertThat(
            RequestValues.of(
                new RequestView(request), ValueSource.parseUser("session:user"), Identity.DEFAULT))
        .isNull();
    assertThat(request.getSession(false)).isNull();
  }

  @Test
  void aBodyThatTheContainerRefusesIsAMissingValue() {
    var request =
        new MockHttpServletRequest() {
          @Override
          public String getParameter(String name) {
            throw new IllegalStateException("malformed form");
          }
        };
    assertThat(
            RequestValues.of(
                new RequestView(request), ValueSource.parseKey("param:x"), Identity.DEFAULT))
        .isNull();
  }

  @Test
  void theFormCharsetDecodesTheQuery() {
    var app =
        new Guarded(
            "identity: {form-charset: GBK}\nrules: [{uri: /x, limit: 1/min, by: 'query:n'}]");
    assertThat(app.statuses(query("n=%D5%C5"), query("n=%C0%EE"), query("n=%d5%c5")))
        .containsExactly(200, 200, 429);
  }

  @Test
  void theFirstSourceThatAnswersNamesTheUserAndTheAnonymousCountByAddress() {
    var app =
        new Guarded(
            """
            identity: {user: [principal, "header:X-User"]}
            rules: [{uri: /x, limit: 1/min, by: user}]
            """);
    Consumer<MockHttpServletRequest> alice = request -> request.setUserPrincipal(() -> "alice");
    Consumer<MockHttpServletRequest> bob = request -> request.addHeader("X-User", "bob");
    assertThat(app.statuses(alice, bob, alice.andThen(bob), bob))
        .containsExactly(200, 200, 429, 429);
    assertThat(app.statuses(from("192.0.2.1"), from("192.0.2.2"), from("192.0.2.1")))
        .containsExactly(200, 200, 429);
  }

  private static Consumer<MockHttpServletRequest> query(String query) {
    return request -> request.setQueryString(query);
  }

  private static Consumer<MockHttpServletRequest> from(String address) {
    return request -> request.setRemoteAddr(address);
  }
}
