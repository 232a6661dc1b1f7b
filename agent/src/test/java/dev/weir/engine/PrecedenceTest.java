package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.rule.snapshot.Stage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrecedenceTest extends EngineFixture {
  private static final String RULES =
      """
      default: {limit: 99/min}
      rules:
        - {id: api, uri: /api/**, limit: 99/min}
        - {id: items, uri: /api/items/*, limit: 99/min}
        - {id: items-too, uri: "/api/items/{id}", limit: 99/h}
        - {id: post, uri: POST /api/items/*, limit: 99/min}
        - {id: get, uri: GET /api/get, limit: 99/min}
        - {id: exact, uri: /api/items/1/, limit: unlimited}
        - {id: mine, uri: /api/me/**, by: user, limit: 99/min}
        - {id: photo, uri: /api/me/photo, limit: 99/min}
        - {id: trial, uri: /api/new, mode: shadow, limit: 99/min}
        - {id: wide-trial, uri: /api/i*/**, mode: shadow, limit: 99/min}
        - {id: gone, uri: /api/off, mode: off, limit: 99/min}
        - {id: cap, uri: /capped/**, always: true, limit: 99/min}
        - {id: under-cap, uri: /capped/a, limit: 99/min}
        - {id: first, uri: /tie/a*, limit: 99/min}
        - {id: second, uri: /tie/*a, limit: 99/min}
        - {id: admin, name: admin.*, limit: 99/min}
        - {id: users, name: admin.Users.list, limit: 99/min}
      """;

  @ParameterizedTest
  @CsvSource({
    "/api, shop.A.b, api", "/api/items/2, shop.A.b, items items-too",
        "POST /api/items/2, shop.A.b, post", "POST /api/items/1, shop.A.b, exact",
    "HEAD /api/get, shop.A.b, get", "PUT /api/get, shop.A.b, api", "/api/me/x, shop.A.b, api mine",
        "/api/me/photo, shop.A.b, photo",
    "/api/new, shop.A.b, trial api", "/api/ink, shop.A.b, wide-trial api",
        "/api/off, shop.A.b, api", "/capped/a, shop.A.b, under-cap cap",
    "/capped/b, shop.A.b, cap default", "/tie/aa, shop.A.b, first", "/other, shop.A.b, default",
        "/other, admin.a.B.c, admin",
    "/api/x, admin.Users.list, api users", "/logo.png, , ''"
  })
  void theMostSpecificOfEachKindWins(String request, String endpoint, String expected)
      throws Exception {
    load(RULES);
    FakeCall call = new FakeCall(request).to(endpoint);
    call.through(engine);
    assertThat(String.join(" ", call.ruleIds())).isEqualTo(expected);
  }

  @Test
  void forwardMeetsNameRulesOnlyAndEachOnce() throws Exception {
    load(RULES);
    FakeCall call = new FakeCall("/api/x");
    call.through(engine);
    for (String endpoint : List.of("jsp.view", "admin.A.a", "admin.B.b")) {
      engine.check(call.to(endpoint), Stage.FORWARD);
    }
    assertThat(call.ruleIds()).containsExactly("api", "admin");
  }

  @Test
  void anotherSpellingOfTheHandlersPathSharesItsCount() throws Exception {
    rules("uri: /login, limit: 2/min");
    new FakeCall("/login").declaredAs("/login").through(engine);
    assertThat(passing(new FakeCall("/login.json").declaredAs("/login"))).isEqualTo(1);
  }
}
